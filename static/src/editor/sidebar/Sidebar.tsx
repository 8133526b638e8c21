import { Tabs } from "@mantine/core";
import { Plus } from "lucide-react";
import { Fragment } from "react";
import { ask } from "../../ui/dialogs";
import { IconButton } from "../../ui/parts";
import { useEditor, useSession } from "../session";
import { Files } from "./Files";
import { Palette } from "./Palette";

function Outline() {
  const session = useSession();
  const outline = useEditor((state) => state.outline);
  const subject = useEditor((state) => state.subject.join("\n"));
  const ofTypes = useEditor((state) => state.lens === "types");
  // Rarer kinds of type are offered where types are drawn.
  const shown = outline?.sections.filter(
    (own) => own.help || own.entries.length || ofTypes || /^(node|data)_/.test(own.entity),
  );
  return (
    <div className="scroll">
      {shown?.map(({ title, entity, help, entries }) => {
        const label = `New ${entity === "parameter" ? title.slice(0, -1) : entity.replace("_", " ")}`;
        const add = async () => {
          const name = await ask({ title: label, label: "Name", action: "Add" });
          const done = name && (await session.run({ op: "add_entry", kind: entity, name }));
          if (done && entity === "variable") await session.open(done.picture.environments[0] ?? "");
        };
        return (
          <Fragment key={title}>
            <div className="heading">
              {title}
              {session.editable && entity && (
                <IconButton small icon={Plus} label={label} onClick={add} />
              )}
            </div>
            {entries.map((link) => (
              <button
                key={link.path.join() || link.name}
                type="button"
                className="row"
                aria-current={subject !== "" && subject === link.path.join("\n")}
                onClick={() => session.follow(link)}
              >
                <span className="clip">{link.name}</span>
              </button>
            ))}
            {entries.length === 0 && (
              <div className="faint" style={{ padding: "0 10px" }}>
                {help}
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
