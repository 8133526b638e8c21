import { createSpotlight } from "@mantine/spotlight";
import { api, byId, call } from "../api/client";

import { exportPicture } from "../canvas/exporting";
import { type Shape, union } from "../canvas/scene";
import { ask, complain, confirm, tell } from "../ui/dialogs";
import { download } from "../ui/files";
import { merge, revise, saveVersion } from "./saving";
import type { Session } from "./session";

export const [search, spotlight] = createSpotlight();

/** Declared once, for the menus, the command palette and the keyboard. */
export interface Command {
  label: string;
  keys?: string;
  /** The keys also work while typing in the text editor. */
  anywhere?: boolean;
  needs?: "edit" | "one" | "some" | "several" | "selection";
  when?(session: Session): boolean;
  run(session: Session): unknown;
}

const first = (session: Session) => session.names()[0] ?? "";
const isHot = (session: Session) => session.state.outline?.dialect !== "tosca";
const isTosca = (session: Session) => !isHot(session);
const chosen = (session: Session) =>
  session.state.graph?.boxes.get([...session.state.selected][0] ?? "");

export function available(command: Command, session: Session): boolean {
  const size = session.state.lens ? 0 : session.state.selected.size;
  const counts = { edit: true, one: size === 1, some: size > 0, several: size > 1 };
  const { needs } = command;
  const met = !needs || (needs === "selection" ? size > 0 : session.editable && counts[needs]);
  return met && (command.when?.(session) ?? true);
}

export async function copyText(session: Session): Promise<string> {
  await session.settle();
  const body = { ...session.where(), names: session.names() };
  return (await call(api.POST("/api/v1/drafts/{id}/copy/", { ...byId(session.design.id), body })))
    .text;
}

export async function renameEntry(session: Session, kind: string, old: string) {
  const name = await ask({
    title: `Rename ${old}`,
    label: "New name",
    action: "Rename",
    initial: old,
  });
  if (name) await session.run({ op: "rename", kind, old, new: name });
}

function align(session: Session, axis: "x" | "y") {
  const canvas = session.canvas.current;
  const shapes = [...session.state.selected].flatMap(
    (id): Shape | [] => canvas?.scene.shapes.get(id) ?? [],
  );
  const edge = union(shapes)[axis];
  canvas?.place(new Map(shapes.map(({ id, x, y }) => [id, { x, y, [axis]: edge }])));
}

const picture = (format: "svg" | "png"): Command => ({
  label: `Export the graph as ${format.toUpperCase()}`,
  when: (session) => session.canvas.current !== null,
  run: ({ canvas, design }) =>
    canvas.current && exportPicture(canvas.current.scene, design.name, format),
});

const gather = (kind: string, label: string, type?: string): Command => ({
  label,
  needs: "some",
  when: isTosca,
  run: async (session) => {
    const names = session.names();
    const name = await ask({ title: `New ${kind}`, label: "Name", action: "Add" });
    if (name) await session.run({ op: "add_entry", kind, name, names, type });
  },
});

const keep = (label: string, way: string, level: string): Command => ({
  label,
  needs: "some",
  when: isHot,
  run: (session) => session.run({ op: "keep", names: session.names(), way, level }),
});

const exportAs = (label: string, path: string, when?: Command["when"]): Command => ({
  label,
  when,
  run: async (session) => {
    await session.settle();
    download(`/api/v1/drafts/${session.design.id}/${path}/`);
  },
});

const view = (name: "graph" | "both" | "text", label: string, key: number): Command => ({
  label,
  keys: `alt+Digit${key}`,
  anywhere: true,
  run: (session) => session.set({ view: name }),
});

export const COMMANDS = {
  palette: {
    label: "Search commands and resources",
    keys: "mod+K",
    anywhere: true,
    run: () => spotlight.open(),
  },
  undo: {
    label: "Undo",
    keys: "mod+Z",
    anywhere: true,
    needs: "edit",
    run: (s) => s.sync.travel("undo"),
  },
  redo: {
    label: "Redo",
    keys: "mod+shift+Z",
    anywhere: true,
    needs: "edit",
    run: (s) => s.sync.travel("redo"),
  },
  save: { label: "Save version", keys: "mod+S", anywhere: true, needs: "edit", run: saveVersion },
  propose: {
    label: "Propose…",
    needs: "edit",
    when: (s) => !s.state.draft?.request,
    run: (s) => s.set({ dialog: "propose" }),
  },
  revise: {
    label: "Update the request",
    needs: "edit",
    when: (s) => Boolean(s.state.draft?.request),
    run: revise,
  },
  merge: {
    label: "Merge the newer version",
    needs: "edit",
    when: (s) => Boolean(s.state.draft?.behind),
    run: (s) => merge(s),
  },
  add: {
    label: "Add a resource",
    keys: "A",
    needs: "edit",
    run: (s) => {
      s.set({ tab: "add" });
      setTimeout(() => document.getElementById("palette-search")?.focus());
    },
  },
  connect: {
    label: "Connect to…",
    keys: "C",
    needs: "one",
    run: (s) => s.set({ dialog: "connect" }),
  },
  rename: {
    label: "Rename",
    keys: "F2",
    needs: "one",
    run: (s) => renameEntry(s, "resource", first(s)),
  },
  copy: {
    label: "Copy",
    keys: "mod+C",
    needs: "selection",
    when: () => !getSelection()?.toString(),
    run: async (s) => {
      await navigator.clipboard.writeText(await copyText(s));
      tell("Copied. Paste it here, into another design, or as text.");
    },
  },
  duplicate: {
    label: "Duplicate",
    keys: "mod+D",
    needs: "some",
    run: async (s) => s.run({ op: "paste", text: await copyText(s) }),
  },
  open: {
    label: "Open the nested template",
    keys: "O",
    when: (s) => Boolean(chosen(s)?.node.opens),
    run: (s) => s.open(chosen(s)?.node.opens ?? "", [...s.state.trail, s.state.template]),
  },
  extract: {
    label: "Extract to a template",
    needs: "some",
    when: isHot,
    run: async (s) => {
      const names = s.names();
      const name = await ask({
        title: "Extract to a template",
        label: "Name of the new resource and file",
        action: "Extract",
      });
      if (name) await s.run({ op: "extract_template", names, name });
    },
  },
  inline: {
    label: "Inline the template",
    needs: "one",
    when: (s) => isHot(s) && Boolean(chosen(s)?.node.opens) && !chosen(s)?.node.member,
    run: (s) => s.run({ op: "inline_template", name: first(s) }),
  },
  scale: {
    label: "Scale into a group",
    needs: "one",
    when: isHot,
    run: (s) => s.run({ op: "scale", name: first(s) }),
  },
  apart: keep("Keep apart", "apart", "host"),
  together: keep("Keep together", "together", "host"),
  spread: keep("Spread over zones", "spread", "zone"),
  group: gather("group", "Put in a new group"),
  policy: gather("policy", "Put under a new policy"),
  defaults: gather("policy", "Give shared values", "hotplate.policies.Defaults"),
  alignLeft: { label: "Align left", needs: "several", run: (s) => align(s, "x") },
  alignTop: { label: "Align top", needs: "several", run: (s) => align(s, "y") },
  fold: {
    label: "Fold or unfold",
    keys: "X",
    when: (s) =>
      (s.canvas.current?.scene.shapes.get(chosen(s)?.id ?? "")?.fold ?? "none") !== "none",
    run: (s) => s.canvas.current?.toggle(chosen(s)?.id ?? ""),
  },
  link: {
    label: "Copy a link to this node",
    needs: "selection",
    run: async () => {
      await navigator.clipboard.writeText(location.href);
      tell("Copied the link.");
    },
  },
  remove: {
    label: "Delete",
    keys: "Delete",
    needs: "some",
    run: (s) => s.run({ op: "delete", names: s.names() }),
  },
  selectAll: {
    label: "Select all",
    keys: "mod+A",
    run: (s) => s.select([...(s.state.graph?.boxes.keys() ?? [])], "canvas"),
  },
  focus: {
    label: "Focus on the selection's neighbours",
    keys: "N",
    run: (s) => s.set({ focused: !s.state.focused }),
  },
  fit: { label: "Fit to view", keys: "F", run: (s) => s.canvas.current?.fit() },
  tidy: { label: "Lay out again", run: (s) => s.canvas.current?.tidy() },
  graph: view("graph", "Show the graph", 1),
  both: view("both", "Show the graph and the text", 2),
  text: view("text", "Show the text", 3),
  versions: { label: "Versions", run: (s) => s.set({ dialog: "versions" }) },
  zip: exportAs("Export as a zip", "export"),
  csar: exportAs("Export as a CSAR, in plain TOSCA", "csar", isTosca),
  compiled: {
    label: "Show as HOT",
    when: isTosca,
    run: async (s) => {
      await s.settle();
      s.set({ dialog: "compiled" });
    },
  },
  svg: picture("svg"),
  png: picture("png"),
  discard: {
    label: "Discard my changes",
    needs: "edit",
    run: async (s) => {
      if (
        !(await confirm(
          "Your draft goes back to the newest version. This cannot be undone.",
          "Discard",
        ))
      )
        return;
      await s.settle();
      await call(api.DELETE("/api/v1/drafts/{id}/", byId(s.design.id)));
      await s.restart();
    },
  },
  keys: { label: "Keys and legend", run: (s) => s.set({ dialog: "keys" }) },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

export async function perform(command: Command, session: Session) {
  try {
    if (available(command, session)) await command.run(session);
  } catch (error) {
    complain(error);
  }
}

export const keyLabel = (keys: string) =>
  keys
    .replace("mod", /Mac/.test(navigator.platform) ? "⌘" : "Ctrl")
    .replace("Digit", "")
    .replace("shift", "Shift")
    .replace("alt", "Alt");
