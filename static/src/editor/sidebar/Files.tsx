import { Button, Group, Menu } from "@mantine/core";
import {
  File,
  FileCog,
  FilePlus,
  FileStack,
  Folder,
  SlidersHorizontal,
  Upload,
} from "lucide-react";
import { Fragment } from "react";
import { api, byId, call, type Schemas } from "../../api/client";
import { ask, confirm } from "../../ui/dialogs";
import { pickFiles } from "../../ui/files";
import { IconButton } from "../../ui/parts";
import { CommandMenu } from "../CommandParts";
import { useEditor, useSession } from "../session";

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

function Missing({ file }: { file: Schemas["MissingFile"] }) {
  const session = useSession();
  const { path, written, is_url } = file;
  const upload = async () =>
    session.upload((await pickFiles({ one: true })).map((own) => ({ ...own, path })));
  const pin = () =>
    session.outside(() =>
      call(
        api.POST("/api/v1/drafts/{id}/pin/", {
          ...byId(session.design.id),
          body: { url: written },
        }),
      ),
    );
  const outside = /^(\.\.)?\//.test(path);
  return (
    <div style={{ padding: "4px 10px", fontSize: 13 }}>
      <span className="error" style={{ overflowWrap: "anywhere" }}>
        {is_url ? written : path}
      </span>
      {outside && (
        <div className="faint">
          This is outside the design. Import the folder that holds both, or change the path.
        </div>
      )}
      {session.editable && !outside && (
        <Group gap={4} mt={2}>
          <Button
            size="compact-xs"
            variant="default"
            aria-label={`Upload ${path}`}
            onClick={upload}
          >
            Upload
          </Button>
          {is_url ? (
            <Button size="compact-xs" variant="default" onClick={pin}>
              Fetch and pin
            </Button>
          ) : (
            <Button
              size="compact-xs"
              variant="default"
              onClick={() => session.run({ op: "create_file", file: path })}
            >
              Create
            </Button>
          )}
        </Group>
      )}
    </div>
  );
}

function Row({ entry, picture }: { entry: Schemas["FileEntry"]; picture: Schemas["Picture"] }) {
  const session = useSession();
  const { path, role } = entry;
  const open = useEditor((state) => state.file === path);
  const Icon = { template: FileStack, environment: FileCog }[role] ?? File;
  const { root, environments } = picture;
  const used = environments.includes(path);
  const broken = picture.diagnostics.some((own) => own.file === path && own.severity === "error");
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
        style={{ paddingLeft: folderOf(path) ? 22 : 10 }}
        aria-current={open}
        title={path}
        onClick={() => session.open(path)}
      >
        <Icon size={14} />
        <span className={broken ? "clip grow error" : "clip grow"}>
          {path.slice(folderOf(path).length)}
        </span>
        <span className="faint">
          {path === root ? "root" : used ? `env ${environments.indexOf(path) + 1}` : ""}
        </span>
      </button>
      {session.editable && (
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

export function Files() {
  const session = useSession();
  const picture = useEditor((state) => state.draft?.picture);
  if (!picture) return null;
  const create = async (kind: string, initial: string) => {
    const file = await ask({ title: `New ${kind}`, label: "Path", action: "Create", initial });
    if (file && (await session.run({ op: "create_file", file, kind }))) await session.open(file);
  };
  const folders = [...Map.groupBy(picture.files, (own) => folderOf(own.path))].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  return (
    <div className="scroll">
      {picture.missing.length > 0 && <div className="heading">Missing</div>}
      {picture.missing.map((own) => (
        <Missing key={own.path} file={own} />
      ))}
      <div className="heading">
        Files
        {session.editable && (
          <Group gap={0}>
            <IconButton
              small
              icon={FilePlus}
              label="New file"
              onClick={() => create("file", "nested.yaml")}
            />
            <IconButton
              small
              icon={SlidersHorizontal}
              label="New environment"
              onClick={() => create("environment", "environment.yaml")}
            />
            <IconButton
              small
              icon={Upload}
              label="Upload files"
              onClick={async () => session.upload(await pickFiles())}
            />
          </Group>
        )}
      </div>
      {folders.map(([folder, files]) => (
        <Fragment key={folder}>
          {folder && (
            <div className="faint" style={{ padding: "6px 10px 2px", overflowWrap: "anywhere" }}>
              <Folder size={12} /> {folder}
            </div>
          )}
          {files.map((own) => (
            <Row key={own.path} entry={own} picture={picture} />
          ))}
        </Fragment>
      ))}
    </div>
  );
}
