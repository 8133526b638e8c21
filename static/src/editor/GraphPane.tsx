import { Anchor, Breadcrumbs, Text } from "@mantine/core";
import { Focus, Search, Wand } from "lucide-react";
import { useEffect, useMemo } from "react";
import type { Operation } from "../api/client";
import { Canvas } from "../canvas/Canvas";
import type { Mark } from "../canvas/drawing";
import { CARD } from "../canvas/scene";
import { counted, Waiting } from "../ui/parts";
import { CommandButton } from "./CommandParts";
import { useConnecting } from "./Connecting";
import { LensPicker } from "./Lenses";
import { useEditor, useSession } from "./session";

export const DRAGGED = "application/x-hotplate-operation";

function useMarks(): Map<string, Mark> {
  const template = useEditor((state) => state.template);
  const diagnostics = useEditor((state) => state.draft?.picture.diagnostics);
  const loud = (diagnostics ?? []).filter(
    (own) => own.file === template && own.node && own.severity !== "info",
  );
  // As text, so that the canvas is left alone while the badges stay the same.
  const summary = JSON.stringify(loud.map((own) => [own.node, own.severity]));
  return useMemo(() => {
    const marks = new Map<string, Mark>();
    for (const [name, found] of Map.groupBy(
      JSON.parse(summary) as [string, string][],
      ([own]) => own,
    )) {
      const kind = found.some(([, severity]) => severity === "error") ? "error" : "warning";
      marks.set(name, {
        kind,
        text: counted(found.filter(([, severity]) => severity === kind).length, kind),
      });
    }
    return marks;
  }, [summary]);
}

export function GraphPane() {
  const session = useSession();
  const graph = useEditor((state) => state.graph);
  const template = useEditor((state) => state.template);
  const trail = useEditor((state) => state.trail);
  const selected = useEditor((state) => state.selected);
  const focused = useEditor((state) => state.focused);
  const epoch = useEditor((state) => state.epoch);
  const stale = useEditor(({ draft }) => draft?.picture.file === template && !draft.picture.graph);
  const lens = useEditor((state) => state.lens);
  const marks = useMarks();
  const { onPlug, onEdge, offered, overlay } = useConnecting();

  const home = graph?.boxes.get([...selected][0] ?? "")?.within;
  // biome-ignore lint/correctness/useExhaustiveDependencies: an edit may move it to another container
  useEffect(() => {
    const [id] = selected;
    if (id && session.state.origin !== "canvas") session.canvas.current?.reveal(id);
  }, [selected, home, session]);

  const drop = async (event: React.DragEvent) => {
    const dragged = event.dataTransfer.getData(DRAGGED);
    const at = session.canvas.current?.toScene({ x: event.clientX, y: event.clientY });
    if (!dragged || !at || !(await session.run(JSON.parse(dragged) as Operation))) return;
    const corner = { x: at.x - CARD.width / 2, y: at.y - CARD.height / 2 };
    requestAnimationFrame(() =>
      session.canvas.current?.place(new Map([...session.state.selected].map((id) => [id, corner]))),
    );
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a click in the palette adds the same
    <div className="column grow" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <div className="strip">
        <Breadcrumbs
          separator="›"
          separatorMargin={6}
          style={{ flexWrap: "nowrap", overflow: "hidden" }}
        >
          {trail.map((file, at) => (
            <Anchor
              key={file}
              component="button"
              size="xs"
              onClick={() => session.open(file, trail.slice(0, at))}
            >
              {file.split("/").at(-1)}
            </Anchor>
          ))}
          <Text size="xs" fw={600} lh={1.6} truncate>
            {template.split("/").at(-1)}
          </Text>
        </Breadcrumbs>
        <span className="grow" />
        {stale && graph && (
          <span className="warning clip" role="status">
            The text is broken. This is its last good graph.
          </span>
        )}
        <LensPicker />
      </div>
      {graph ? (
        <Canvas
          key={`${template}:${epoch}:${lens}`}
          handle={session.canvas}
          graph={graph}
          positions={session.state.positions}
          selected={selected}
          marks={marks}
          loadNested={session.loadNested}
          onSelect={(ids) => session.select(ids, "canvas")}
          onOpen={(file) => session.open(file, [...trail, template])}
          focused={focused}
          stale={stale}
          {...(session.editable && !lens && { onPlace: session.place, onPlug, onEdge, offered })}
        >
          <div className="floating" style={{ right: 8, top: 8 }}>
            <CommandButton name="palette" icon={Search} />
            <CommandButton name="focus" icon={Focus} active={focused} />
            <CommandButton name="tidy" icon={Wand} />
          </div>
          {graph.boxes.size === 0 && (
            <Text className="notice" c="dimmed">
              {lens
                ? "There is nothing to draw. If something is wrong, it is listed below."
                : "Nothing here yet. Pick a type on the left, then drag from its arrow to connect the next."}
            </Text>
          )}
        </Canvas>
      ) : (
        <div className="canvas">
          {stale ? (
            <Text className="notice" c="dimmed">
              The graph appears once the text can be read. The problem is listed below.
            </Text>
          ) : (
            <Waiting />
          )}
        </div>
      )}
      {overlay}
    </div>
  );
}
