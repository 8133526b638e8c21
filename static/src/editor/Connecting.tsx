import { Menu, Modal, Portal, Select } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { api, byId, call, type Operation, type Schemas } from "../api/client";
import { shortType } from "../canvas/look";
import { type Curve, type Point, shapeAt } from "../canvas/scene";
import { complain } from "../ui/dialogs";
import { type Session, useEditor, useSession } from "./session";

type Options = Schemas["Connections"];
interface Choices {
  at: Point;
  title: string;
  items: { label: string; operation: Operation }[];
}

async function optionsFor(session: Session, source: string): Promise<Options> {
  await session.sync.flush();
  return call(api.GET("/api/v1/drafts/{id}/connections/", session.about({ names: [source] })));
}

const toExisting = (options: Options, source: string, target: string) =>
  (options.existing[target] ?? (options.fallback ? [options.fallback] : [])).map((way) => ({
    label: way.title,
    operation: { op: "connect", source, target, way: way.id } satisfies Operation,
  }));

const toNew = (options: Options, source: string) =>
  options.new.map(({ type, way }) => ({
    label: `New ${shortType(type)}`,
    operation: { op: "add_connected", source, type, way: way.id } satisfies Operation,
  }));

/** Dragging from a node's knob, and the menu that follows. */
export function useConnecting() {
  const session = useSession();
  const [line, setLine] = useState<[Point, Point] | null>(null);
  const [offered, setOffered] = useState<Set<string> | null>(null);
  const [choices, setChoices] = useState<Choices | null>(null);

  const onPlug = useCallback(
    (id: string, start: React.PointerEvent) => {
      const boxes = [...(session.state.graph?.boxes.values() ?? [])];
      const source = boxes.find((box) => box.id === id)?.node.name ?? "";
      const from = { x: start.clientX, y: start.clientY };
      const dragging = new AbortController();
      const asked = optionsFor(session, source);
      asked.then(({ existing }) => {
        const fitting = boxes.filter((box) => Object.hasOwn(existing, box.node.name));
        if (!dragging.signal.aborted) setOffered(new Set(fitting.map((box) => box.id)));
      }, complain);
      const drop = async ({ clientX: x, clientY: y }: PointerEvent) => {
        dragging.abort();
        setLine(null);
        setOffered(null);
        const [canvas, options] = [session.canvas.current, await asked];
        const point = canvas?.toScene({ x, y });
        const hit = canvas && point && shapeAt(canvas.scene, point);
        const onSpace = !hit || hit.id === id || (hit.fold === "open" && point.y > hit.y + 52);
        const target = onSpace ? "" : hit.box.node.name;
        const items = target ? toExisting(options, source, target) : toNew(options, source);
        // With one way besides merely waiting, there is nothing to ask.
        const real = items.filter((own) => own.operation.way !== options.fallback?.id);
        if (target && real.length === 1 && items[0]) await session.run(items[0].operation);
        else
          setChoices({
            at: { x, y },
            title: !items.length
              ? "No requirement fits"
              : target
                ? `${source} → ${target}`
                : `Connect ${source} to`,
            items,
          });
      };
      addEventListener(
        "pointermove",
        (event) => setLine([from, { x: event.clientX, y: event.clientY }]),
        dragging,
      );
      addEventListener("pointerup", drop, dragging);
    },
    [session],
  );

  const onEdge = useCallback(
    async ({ edge }: Curve, event: React.MouseEvent) => {
      const { source, target } = edge;
      const at = { x: event.clientX, y: event.clientY };
      const { outline } = session.state;
      const body = { ...session.where(), path: [...(outline?.nodes ?? []), source] };
      const isTosca = outline?.dialect === "tosca";
      const form = isTosca
        ? await call(
            api.POST("/api/v1/drafts/{id}/form/", { ...byId(session.design.id), body }),
          ).catch(complain)
        : null;
      const patterns = (form?.actions ?? [])
        .filter((own) => own.operation.op === "pair" && own.operation.target === target)
        .map((own) => ({
          label: own.label + (own.chosen ? " ✓" : ""),
          operation: own.operation as Operation,
        }));
      const operation: Operation = { op: "disconnect", source, target };
      const implicit = edge.kind === "implicit";
      const why = isTosca ? "The first node that fits" : "Heat orders these itself";
      const title = implicit ? `${why}: ${edge.label}` : `${source} → ${target}`;
      setChoices({
        at,
        title,
        items: implicit ? [] : [...patterns, { label: "Disconnect", operation }],
      });
    },
    [session],
  );

  const overlay = (
    <Portal>
      {line && (
        <svg
          style={{
            position: "fixed",
            inset: 0,
            width: "100%",
            height: "100%",
            pointerEvents: "none",
            zIndex: 50,
          }}
          aria-hidden
        >
          <line
            x1={line[0].x}
            y1={line[0].y}
            x2={line[1].x}
            y2={line[1].y}
            stroke="var(--accent)"
            strokeWidth={2}
            strokeDasharray="5 4"
          />
        </svg>
      )}
      {choices && (
        <Menu opened onClose={() => setChoices(null)} position="bottom-start" shadow="md">
          <Menu.Target>
            <button
              type="button"
              aria-label={choices.title}
              style={{
                position: "fixed",
                left: choices.at.x,
                top: choices.at.y,
                opacity: 0,
                padding: 0,
              }}
            />
          </Menu.Target>
          <Menu.Dropdown mah={380} style={{ overflow: "auto" }}>
            <Menu.Label>{choices.title}</Menu.Label>
            {choices.items.map(({ label, operation }) => (
              <Menu.Item key={JSON.stringify(operation)} onClick={() => session.run(operation)}>
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </Portal>
  );
  return { onPlug, onEdge, offered, overlay };
}

/** The same choices, for the keyboard. */
export function ConnectDialog() {
  const session = useSession();
  const opened = useEditor((state) => state.dialog === "connect");
  const source = session.names()[0] ?? "";
  const { data } = useQuery({
    queryKey: ["connections", session.design.id, source, session.sync.revision],
    queryFn: () => optionsFor(session, source),
    enabled: opened,
  });
  const items = useMemo(() => {
    if (!data) return [];
    const names = [...(session.state.graph?.boxes.values() ?? [])].map((box) => box.node.name);
    const existing = names
      .filter((name) => name !== source)
      .flatMap((name) =>
        toExisting(data, source, name).map((own) => ({ ...own, label: `${name}: ${own.label}` })),
      );
    const waits = (own: { operation: Operation }) => +(own.operation.way === data.fallback?.id);
    return [...existing, ...toNew(data, source)].sort((a, b) => waits(a) - waits(b));
  }, [data, session, source]);
  const close = () => session.set({ dialog: null });
  return (
    <Modal title={`Connect ${source}`} opened={opened && data !== undefined} onClose={close}>
      <Select
        label="To"
        searchable
        selectFirstOptionOnChange
        limit={50}
        data-autofocus
        data={items.map(({ label }, at) => ({ label, value: String(at) }))}
        onChange={(at) => {
          const item = items[Number(at)];
          close();
          if (item) session.run(item.operation);
        }}
      />
    </Modal>
  );
}
