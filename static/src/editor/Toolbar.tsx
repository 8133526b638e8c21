import { Anchor, Button, NativeSelect, SegmentedControl } from "@mantine/core";
import { Redo2, Rocket, Undo2 } from "lucide-react";
import { Link } from "react-router";
import { useDesign, useMay, useProjects, useTargets } from "../api/queries";
import { Home, ThemeButton } from "../pages/Frame";
import { complain } from "../ui/dialogs";
import { CommandButton, CommandMenu } from "./CommandParts";
import { COMMANDS, type CommandName, perform } from "./commands";
import { saveVersion } from "./saving";
import { type State, useEditor, useSession } from "./session";

export const targetKey = (project: number) => `target:${project}`;

function Status() {
  const { editable } = useSession();
  const status = useEditor((state) => state.status);
  const text = useEditor(({ draft, problem }) => {
    const base = draft?.request ? "the request" : `version ${draft?.base_number}`;
    if (status === "offline")
      return "Offline. Your text is kept here, and sent when the server is back.";
    if (status === "refused") return `Not saved: ${problem}`;
    if (status === "saving") return "Saving…";

    return (
      (draft?.changed ? `Draft saved · changed since ${base}` : `Same as ${base}`) +
      (editable ? "" : " · read only")
    );
  });
  const bad = status === "offline" || status === "refused";
  return (
    <span
      className={bad ? "clip grow faint error" : "clip grow faint"}
      data-testid="status"
      data-status={status}
    >
      {text}
    </span>
  );
}

export function Toolbar() {
  const session = useSession();
  const { id, project } = session.design;
  const name = useDesign(id).data?.name;
  const view = useEditor((state) => state.view);
  const target = useEditor((state) => state.target);
  const clouds = useTargets(project).filter((own) => own.kind === "openstack");
  const deployer = useMay("deployer", project);

  const reviewed = Boolean(useProjects()?.find((own) => own.id === project)?.approvals);
  const request = useEditor((state) => state.draft?.request);
  const behind = useEditor((state) => state.draft?.behind);
  const offered: CommandName[] = request
    ? ["revise"]
    : reviewed
      ? ["propose"]
      : ["save", "propose"];

  const checkAgainst = (value: string) => {
    localStorage.setItem(targetKey(project), value);
    session.set({ target: Number(value) || undefined });
    session.sync.look().catch(complain);
  };
  // What is deployed is always a saved version.
  const deploy = async () => {
    await session.settle();
    if (reviewed || request || !session.state.draft?.changed || (await saveVersion(session)))
      session.set({ dialog: "deploy" });
  };

  return (
    <header className="bar">
      <title>{`${name} · Hotplate`}</title>
      <Home />
      <h1>{name}</h1>
      <Status />
      {session.editable && (
        <>
          <CommandButton name="undo" icon={Undo2} />
          <CommandButton name="redo" icon={Redo2} />
        </>
      )}
      <SegmentedControl
        size="xs"
        aria-label="View"
        value={view}
        data={["Graph", "Both", "Text"].map((label) => ({ label, value: label.toLowerCase() }))}
        onChange={(own) => session.set({ view: own as State["view"] })}
      />
      {clouds.length > 0 && (
        <NativeSelect
          size="xs"
          aria-label="Check against"
          value={target ?? ""}
          data={[
            { value: "", label: "Check with no cloud" },
            ...clouds.map((own) => ({ value: String(own.id), label: `Check against ${own.name}` })),
          ]}
          onChange={(event) => checkAgainst(event.target.value)}
        />
      )}
      {request && (
        <Anchor component={Link} to={`/reviews/${request}`} size="xs" underline="always">
          Request #{request}
        </Anchor>
      )}
      {session.editable &&
        [...(behind ? ["merge" as const] : []), ...offered].map((name) => (
          <Button
            key={name}
            size="xs"
            variant={name === "merge" ? "outline" : "default"}
            flex="none"
            onClick={() => perform(COMMANDS[name], session)}
          >
            {COMMANDS[name].label}
          </Button>
        ))}
      {deployer && (
        <Button
          size="xs"
          flex="none"
          leftSection={<Rocket size={14} />}
          onClick={() => deploy().catch(complain)}
        >
          Deploy…
        </Button>
      )}
      <ThemeButton />
      <CommandMenu
        label="More"
        names={["palette", "versions", "zip", "csar", "compiled", "svg", "png", "discard", "keys"]}
      />
    </header>
  );
}
