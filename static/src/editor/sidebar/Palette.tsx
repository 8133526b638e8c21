import { Button, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useState } from "react";
import { api, call, type Operation } from "../../api/client";
import { lookOf, shortType } from "../../canvas/look";
import { DRAGGED } from "../GraphPane";
import { useEditor, useSession } from "../session";

function Entry(props: { title: string; help: string; category: string; operation: Operation }) {
  const session = useSession();
  const { Icon, colour } = lookOf(props.category);
  return (
    <button
      type="button"
      className="row"
      title={props.help}
      draggable
      onDragStart={(event) => event.dataTransfer.setData(DRAGGED, JSON.stringify(props.operation))}
      onClick={() => session.run(props.operation)}
    >
      <Icon size={18} color={colour} />
      <span className="grow">
        <span className="clip">{props.title}</span>
        <span className="clip faint">{props.help}</span>
      </span>
    </button>
  );
}

export function Palette() {
  const session = useSession();
  const [search, setSearch] = useState("");
  const key = useEditor(({ draft, template, target }) =>
    JSON.stringify([draft?.picture.files, draft?.picture.environments, template, target]),
  );
  // Any edit of TOSCA may change its types, but asking after each would slow the typing.
  const [revision] = useDebouncedValue(
    useEditor(({ draft, outline }) => outline?.dialect === "tosca" && draft?.revision),
    1000,
  );
  const { data } = useQuery({
    queryKey: ["palette", session.design.id, key, revision],
    queryFn: () => call(api.GET("/api/v1/drafts/{id}/palette/", session.about({}))),
    placeholderData: keepPreviousData,
  });
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const types = (data?.types ?? [])
    .filter((own) => (words.length ? matches(`${own.type} ${own.help}`) : own.everyday))
    .sort((a, b) => +matches(b.type) - +matches(a.type));
  const library = (data?.library ?? []).filter((own) => matches(own.name));
  const addFirst = () => types[0] && session.run({ op: "add_resource", type: types[0].type });
  return (
    <>
      <TextInput
        id="palette-search"
        m={8}
        size="xs"
        aria-label="Search types"
        placeholder="Search all types"
        autoComplete="off"
        leftSection={<Search size={14} />}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && addFirst()}
      />
      <div className="scroll">
        {library.length > 0 && <div className="heading">Library</div>}
        {library.map(({ name, version, number, pinned }) => (
          <div key={version}>
            <Entry
              title={name}
              help={`Version ${number}`}
              category="template"
              operation={{ op: "use_library", version }}
            />
            {pinned > 0 && pinned < number && (
              <Button
                size="compact-xs"
                variant="default"
                ml={36}
                onClick={() => session.run({ op: "upgrade_library", version })}
              >
                Upgrade from version {pinned}
              </Button>
            )}
          </div>
        ))}
        {library.length > 0 && <div className="heading">Types</div>}
        {types.map(({ type, help, category }) => (
          <Entry
            key={type}
            title={shortType(type)}
            help={help}
            category={category}
            operation={{ op: "add_resource", type }}
          />
        ))}
        {data && types.length === 0 && (
          <p className="faint" style={{ padding: "0 10px" }}>
            No type matches.
          </p>
        )}
      </div>
    </>
  );
}
