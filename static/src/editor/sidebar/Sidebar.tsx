import { Tabs } from "@mantine/core";
import { Plus } from "lucide-react";
import { Fragment } from "react";
import { ask } from "../../ui/dialogs";
import { IconButton } from "../../ui/parts";
import { useEditor, useSession } from "../session";
import { Files } from "./Files";
import { Palette } from "./Palette";

const EMPTY = {
  parameters: "Values that are asked for when deploying.",
  conditions: "Tests that switch resources on and off.",
  outputs: "What the stack reports once it is built.",
};

function Outline() {
  const session = useSession();
  const outline = useEditor((state) => state.outline);
  const subject = useEditor((state) => state.subject);
  if (!outline) return null;
  return (
    <div className="scroll">
      {(["parameters", "conditions", "outputs"] as const).map((section) => {
        const [kind, key] = [section.slice(0, -1), outline.sections[section] ?? section];
        const add = async () => {
          const name = await ask({ title: `New ${kind}`, label: "Name", action: "Add" });
          if (name && (await session.run({ op: "add_entry", kind, name })))
            session.inspect([key, name]);
        };
        return (
          <Fragment key={section}>
            <div className="heading">
              {section}
              {session.editable && (
                <IconButton small icon={Plus} label={`New ${kind}`} onClick={add} />
              )}
            </div>
            {outline[section].map((name) => (
              <button
                key={name}
                type="button"
                className="row"
                aria-current={subject[0] === key && subject[1] === name}
                onClick={() => session.inspect([key, name])}
              >
                <span className="clip">{name}</span>
              </button>
            ))}
            {outline[section].length === 0 && (
              <div className="faint" style={{ padding: "0 10px" }}>
                {EMPTY[section]}
              </div>
            )}
          </Fragment>
        );
      })}
    </div>
  );
}

export function Sidebar() {
  const session = useSession();
  const tab = useEditor((state) => state.tab);
  const missing = useEditor((state) => state.draft?.picture.missing.length);
  return (
    <aside className="column sidebar" aria-label="Library and files">
      <Tabs
        value={tab}
        onChange={(own) => session.set({ tab: own ?? tab })}
        className="column grow"
        keepMounted={false}
      >
        <Tabs.List grow>
          {session.editable && (
            <Tabs.Tab value="add" px={6}>
              Add
            </Tabs.Tab>
          )}
          <Tabs.Tab value="files" px={6}>
            Files{missing ? <span className="error"> ({missing})</span> : null}
          </Tabs.Tab>
          <Tabs.Tab value="outline" px={6}>
            Outline
          </Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={tab} className="column grow">
          {tab === "add" ? <Palette /> : tab === "files" ? <Files /> : <Outline />}
        </Tabs.Panel>
      </Tabs>
    </aside>
  );
}
