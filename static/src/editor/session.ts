import type { ChangeSet } from "@codemirror/state";
import { createContext, createRef, useContext } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import {
  ApiError,
  api,
  byId,
  call,
  type Diagnostic,
  multipart,
  type Operation,
  type Path,
  type Schemas,
  type Upload,
} from "../api/client";
import { queries } from "../api/queries";
import type { CanvasHandle } from "../canvas/Canvas";
import { applyChange, type Graph } from "../canvas/diagram";
import type { Positions } from "../canvas/usePlaces";
import { complain, confirm } from "../ui/dialogs";
import { type DraftState, type Status, Sync } from "./sync";

export type Lens = "" | "types" | "instances" | "deploy" | "undeploy";

export interface State {
  draft: DraftState | null;
  failure: Error | null;
  status: Status;
  problem: string;
  /** The last one that could be read, of `template`. */
  graph: Graph | null;
  positions: Positions;
  outline: Schemas["Outline"] | null;
  /** The template on the canvas, the templates that led to it, and the file in the text editor. */
  template: string;
  trail: string[];
  file: string;
  target?: number;
  /** What is drawn in place of the nodes, and the inputs that it is drawn for. */
  lens: Lens;
  inputs: Record<string, string>;
  selected: Set<string>;
  /** What the panel shows when no node is selected. Empty for the file as a whole. */
  subject: Path;
  /** Where the selection was made, so that that view is not moved under the user. */
  origin: "canvas" | "text" | "elsewhere";
  jump: { file: string; line: number; column: number } | null;
  view: "graph" | "both" | "text";
  tab: string;
  focused: boolean;
  /** Whether remarks on style are shown beside errors and warnings. */
  notes: boolean;
  dialog: "deploy" | "propose" | "versions" | "connect" | "keys" | "compiled" | null;
  conflicts: Schemas["Conflict"][];
  /** Rises when the saved layout is replaced from outside. */
  epoch: number;
}

/** Everything about one open design. Components read its store and call its methods. */
export class Session {
  readonly store: StoreApi<State>;
  readonly sync: Sync;
  readonly canvas = createRef<CanvasHandle>();
  onText: (file: string, changes: ChangeSet) => void = () => {};
  private layout: Promise<unknown> = Promise.resolve();

  constructor(
    readonly design: Schemas["Design"],
    user: number,
    readonly editable: boolean,
    template: string,
    target?: number,
  ) {
    this.store = createStore<State>(() => ({
      draft: null,
      failure: null,
      status: "saved",
      problem: "",
      graph: null,
      positions: {},
      outline: null,
      template,
      trail: [],
      file: template,
      target,
      lens: "",
      inputs: {},
      selected: new Set(),
      subject: [],
      origin: "elsewhere",
      jump: null,
      view: "both",
      tab: editable ? "add" : "files",
      focused: false,
      notes: false,
      dialog: null,
      conflicts: [],
      epoch: 0,
    }));
    this.sync = new Sync(design.id, user, {
      view: () => ({
        ...this.where(),
        known: this.state.graph?.token ?? "",
        node: this.state.selected.size === 1 ? [...this.state.selected][0] : "",
      }),
      onState: (draft) => this.show(draft),
      onStatus: (status, problem) => this.set({ status, problem }),
      onText: (file, changes) => this.onText(file, changes),
    });
  }

  get state() {
    return this.store.getState();
  }

  set(change: Partial<State>) {
    this.store.setState(change);
  }

  where(file = this.state.template) {
    const { target, lens, inputs } = this.state;
    return { file, target, ...(lens && { lens, inputs: JSON.stringify(inputs) }) };
  }

  /** Parameters for a question about the draft. */
  about<Query extends object>(query: Query, file?: string) {
    return { params: { path: { id: this.design.id }, query: { ...this.where(file), ...query } } };
  }

  formKey(revision: number | undefined, file: string, path: Path) {
    return ["form", this.design.id, revision, path, this.where(file)];
  }

  private show(draft: DraftState) {
    const { picture } = draft;
    const old = this.state;
    const exists = (path: string) => picture.files.some((own) => own.path === path);
    // The user has opened another template since this was asked for.
    if (picture.file !== old.template && exists(old.template)) return this.set({ draft });
    const { file, form } = picture;
    const [subject] = old.selected;
    if (form)
      queries.setQueryData(this.formKey(draft.revision, file, form.path), { file, form, subject });
    const same = picture.file === old.template;
    const graph = picture.graph ? applyChange(old.graph, picture.graph) : same ? old.graph : null;
    const kept = [...old.selected].filter((id) => graph?.boxes.has(id));
    this.set({
      draft,
      graph,
      template: picture.file,
      file: exists(old.file) ? old.file : picture.file,
      outline: picture.outline ?? old.outline,
      positions: picture.graph?.whole ? picture.positions : old.positions,
      selected: kept.length === old.selected.size ? old.selected : new Set(kept),
    });
  }

  names(): string[] {
    const { graph, selected } = this.state;
    return [...selected].flatMap((id) => graph?.boxes.get(id)?.node.name ?? []);
  }

  select(ids: string[], origin: State["origin"]) {
    const { selected, template, subject, file } = this.state;
    const same = ids.length === selected.size && ids.every((id) => selected.has(id));
    if (same && subject.length === 0 && (file === template || ids.length === 0)) return;
    this.set({ selected: new Set(ids), subject: [], origin, file: ids.length ? template : file });
  }

  selectNames(names: string[], origin: State["origin"] = "elsewhere") {
    const wanted = new Set(names);
    const boxes = [...(this.state.graph?.boxes.values() ?? [])];
    this.select(
      boxes.filter((box) => wanted.has(box.node.name)).map((box) => box.id),
      origin,
    );
  }

  inspect(path: Path, origin: State["origin"] = "elsewhere") {
    const { outline, lens, graph } = this.state;
    const same = (other?: Path | null) => JSON.stringify(other) === JSON.stringify(path);
    if (!lens && path.length && same([...(outline?.nodes ?? []), path.at(-1) ?? ""]))
      return this.selectNames([String(path.at(-1))], origin);
    const drawn = lens && [...(graph?.boxes.values() ?? [])].find((box) => same(box.path));
    if (drawn) return this.select([drawn.id], origin);
    this.set({
      selected: new Set(),
      subject: path,
      origin,
      ...(path.length && { file: this.state.template }),
    });
  }

  async follow({ file, path }: Schemas["Link"]) {
    if (file) await this.open(file);
    if (this.state.lens && path[1] === this.state.outline?.nodes[1]) await this.lookThrough("");
    this.inspect(path);
  }

  /** False if the inputs were refused. */
  async lookThrough(lens: Lens, inputs = this.state.inputs) {
    const before = { lens: this.state.lens, inputs: this.state.inputs };
    await this.sync.flush();
    if (lens !== before.lens) this.set({ graph: null, selected: new Set(), subject: [] });
    this.set({ lens, inputs });
    try {
      await this.sync.look();
      return true;
    } catch (error) {
      complain(error);
      this.set({ ...before, ...(lens !== before.lens && { inputs: {} }) });
      await this.sync.look().catch(complain);
      return false;
    }
  }

  async open(file: string, trail: string[] = []) {
    const { draft, template } = this.state;
    const role = draft?.picture.files.find((own) => own.path === file)?.role;
    this.set({ file, subject: [], selected: new Set() });
    if (role !== "template" || file === template) return;
    this.set({ template: file, trail, graph: null, outline: null, lens: "", inputs: {} });
    await this.sync.look().catch(complain);
  }

  async goTo(file: string, line: number, column = 1) {
    if (file !== this.state.file) await this.open(file);
    this.set({
      jump: { file, line, column },
      view: this.state.view === "graph" ? "both" : this.state.view,
    });
  }

  readonly loadNested = async (file: string) => {
    const { picture } = await call(api.GET("/api/v1/drafts/{id}/picture/", this.about({}, file)));
    return picture.graph && applyChange(null, picture.graph);
  };

  readonly place = (positions: Positions) => {
    this.set({ positions: { ...this.state.positions, ...positions } });
    const send = () =>
      call(
        api.POST("/api/v1/drafts/{id}/layout/", { ...byId(this.design.id), body: { positions } }),
      );
    this.layout = this.layout.then(send).catch(complain);
  };

  /** Resolves when the server has the text and the layout. */
  async settle() {
    await Promise.all([this.sync.flush(), this.layout]);
  }

  /** Null if it was refused, or the user backed out. Either way they have been told. */
  async run(steps: Operation | (() => Operation[]), confirmed = false): Promise<DraftState | null> {
    const file = this.state.template;
    try {
      const state = await this.sync.run(
        typeof steps === "function" ? steps : () => [{ file, ...steps }],
        confirmed,
      );
      if (state.select.length && this.state.lens) await this.lookThrough("");
      if (state.select.length) this.selectNames(state.select);
      else if (state.added.length) this.inspect(state.added);
      return state;
    } catch (error) {
      if (error instanceof ApiError && error.body.code === "confirm") {
        return (await confirm(error.message)) ? this.run(steps, true) : null;
      }
      complain(error);
      return null;
    }
  }

  async fix(problem: Diagnostic) {
    // Typing since then may have moved it, so it is looked up again.
    const current = () =>
      (this.state.draft?.picture.diagnostics ?? [])
        .filter((own) => own.file === problem.file && own.message === problem.message && own.fix)
        .sort((a, b) => Math.abs(a.line - problem.line) - Math.abs(b.line - problem.line))
        .slice(0, 1)
        .map((own) => own.fix?.operation as Operation);
    await this.run(current);
    queries.invalidateQueries({ queryKey: ["design"] });
  }

  async upload(uploads: Upload[]) {
    const present = this.state.draft?.picture.files.find((own) =>
      uploads.some((new_) => new_.path === own.path),
    );
    if (
      uploads.length === 0 ||
      (present && !(await confirm(`This replaces ${present.path}.`, "Replace")))
    )
      return;
    await this.outside(() =>
      call(
        api.POST("/api/v1/drafts/{id}/files/", { ...byId(this.design.id), ...multipart(uploads) }),
      ),
    );
  }

  /** The draft was replaced on the server, and its layout with it. */
  async restart() {
    this.set({ graph: null, epoch: this.state.epoch + 1 });
    await this.sync.reload();
  }

  /** Something that changes the draft other than by operations. */
  async outside(change: () => Promise<unknown>) {
    try {
      await this.settle();
      await change();
      await this.sync.reload();
    } catch (error) {
      complain(error);
    }
  }
}

export const SessionContext = createContext<Session | null>(null);
export const useSession = () => useContext(SessionContext) as Session;
export const useEditor = <T>(pick: (state: State) => T): T => useStore(useSession().store, pick);
