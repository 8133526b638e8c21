import { Button, Group } from "@mantine/core";
import { FilePlus, SlidersHorizontal, Upload } from "lucide-react";
import { api, byId, call, type Schemas } from "../../api/client";
import { ask } from "../../ui/dialogs";
import { pickFiles } from "../../ui/files";
import { IconButton } from "../../ui/parts";
import { useEditor, useSession } from "../session";
import { FileTree } from "./FileTree";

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

export function Files() {
  const session = useSession();
  const picture = useEditor((state) => state.draft?.picture);
  if (!picture) return null;
  const create = async (kind: string, initial: string) => {
    const file = await ask({ title: `New ${kind}`, label: "Path", action: "Create", initial });
    if (file && (await session.run({ op: "create_file", file, kind }))) await session.open(file);
  };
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
      <FileTree entries={picture.files} folder="" picture={picture} />
    </div>
  );
}
