import { Menu } from "@mantine/core";
import { ChevronDown, ChevronRight, File, FileCog, FileStack } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../../api/client";
import { ask, confirm } from "../../ui/dialogs";
import { CommandMenu } from "../CommandParts";
import { useEditor, useSession } from "../session";

type Picture = Schemas["Picture"];
type Entry = Schemas["FileEntry"];
interface Branch {
  entries: Entry[];
  /** With its last slash, or empty at the top. */
  folder: string;
  picture: Picture;
}

/** With more, folders start closed and a row gets its menu when it is reached. */
const FEW_FILES = 40;
const hasError = (picture: Picture, matches: (file: string) => boolean) =>
  picture.diagnostics.some((own) => own.severity === "error" && matches(own.file));

function Row({ entry, picture }: { entry: Entry; picture: Picture }) {
  const session = useSession();
  const { path, role } = entry;
  const open = useEditor((state) => state.file === path);
  const Icon = { template: FileStack, environment: FileCog }[role] ?? File;
  const { root, environments } = picture;
  const used = environments.includes(path);
  const broken = hasError(picture, (file) => file === path);
  const [reached, setReached] = useState(picture.files.length <= FEW_FILES);
  const move = async () => {
    const to = await ask({
      title: `Move ${path}`,
      label: "New path. References follow.",
      action: "Move",
      initial: path,
    });
    if (to && to !== path) await session.run({ op: "move_file", file: path, to });
  };
  const remove = async () =>
    (await confirm(`${path} leaves your draft. Undo does not bring it back.`, "Delete")) &&
    session.run({ op: "delete_file", file: path });
  const toggle = () =>
    session.run({
      op: "choose",
      environments: used ? environments.filter((own) => own !== path) : [...environments, path],
    });
  return (
    <div style={{ display: "flex", alignItems: "center" }}>
      <button
        type="button"
        className="row"
        aria-current={open}
        title={path}
        onClick={() => session.open(path)}
        onPointerEnter={() => setReached(true)}
        onFocus={() => setReached(true)}
      >
        <Icon size={14} />
        <span className={broken ? "clip grow error" : "clip grow"}>{path.split("/").at(-1)}</span>
        <span className="faint">
          {path === root ? "root" : used ? `env ${environments.indexOf(path) + 1}` : ""}
        </span>
      </button>
      {session.editable && reached && (
        <CommandMenu label={`Actions for ${path}`} names={[]}>
          {role === "template" && path !== root && (
            <Menu.Item onClick={() => session.run({ op: "choose", root: path })}>
              Make it the root
            </Menu.Item>
          )}
          {role !== "template" && (
            <Menu.Item onClick={toggle}>
              {used ? "Stop using it" : "Use it"} as an environment
            </Menu.Item>
          )}
          <Menu.Item onClick={move}>Rename or move</Menu.Item>
          {path !== root && <Menu.Item onClick={remove}>Delete</Menu.Item>}
        </CommandMenu>
      )}
    </div>
  );
}

/** The files below a folder, by the folder that comes next in their paths. */
const split = (entries: Entry[], folder: string) =>
  Map.groupBy(entries, ({ path }) => path.slice(0, path.indexOf("/", folder.length) + 1));

function Folder({ entries, folder, above, picture }: Branch & { above: string }) {
  const [first, ...others] = split(entries, folder).keys();
  const holdsOpenFile = useEditor((state) => state.file.startsWith(folder));
  const [toggled, setToggled] = useState<boolean>();
  // A folder that holds only another shares its row.
  if (first && others.length === 0)
    return <Folder {...{ entries, above, picture }} folder={first} />;
  const open = toggled ?? (holdsOpenFile || picture.files.length <= FEW_FILES);
  const Arrow = open ? ChevronDown : ChevronRight;
  const broken = hasError(picture, (file) => file.startsWith(folder));
  return (
    <>
      <button
        type="button"
        className="row"
        title={folder}
        aria-expanded={open}
        onClick={() => setToggled(!open)}
      >
        <Arrow size={14} />
        <span className={broken ? "clip error" : "clip"}>{folder.slice(above.length, -1)}</span>
      </button>
      {open && (
        <div style={{ paddingLeft: 8 }}>
          <FileTree {...{ entries, folder, picture }} />
        </div>
      )}
    </>
  );
}

export function FileTree({ entries, folder, picture }: Branch) {
  const parts = split(entries, folder);
  return (
    <>
      {parts.get("")?.map((own) => (
        <Row key={own.path} entry={own} picture={picture} />
      ))}
      {[...parts].map(
        ([inner, own]) =>
          inner && (
            <Folder key={inner} entries={own} folder={inner} above={folder} picture={picture} />
          ),
      )}
    </>
  );
}
