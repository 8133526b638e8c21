import ELK from "elkjs/lib/elk-api";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import type { Diagram, Item } from "./diagram";
import {
  CARD,
  HEADER,
  overlaps,
  PAD,
  type Places,
  type Rect,
  type Routes,
  sizesOf,
  union,
} from "./scene";

const GAP = { x: 92, y: 22 };
let engine: InstanceType<typeof ELK> | undefined;

/** Starting the worker takes a while, so a page does it while it loads its data. */
export function layoutEngine() {
  engine ??= new ELK({ workerUrl, algorithms: ["layered"] });
  return engine;
}

export interface Layout {
  places: Places;
  routes: Routes;
}

export const childrenOf = (diagram: Diagram) =>
  Map.groupBy(diagram.items.values(), (item) => item.parent);
const originIn = (parent: string) => (parent ? { x: PAD, y: HEADER } : { x: 0, y: 0 });

/** For each container, the ties between its children, with inner ends lifted to them. */
function tiesByParent(diagram: Diagram) {
  const chain = (id: string): string[] =>
    id ? [...chain(diagram.items.get(id)?.parent ?? ""), id] : [];
  const found = new Map<string, Map<string, [string, string]>>();
  for (const tie of diagram.ties) {
    const [from, to] = [chain(tie.from), chain(tie.to)];
    const depth = from.findIndex((id, at) => id !== to[at]);
    const [user, needed, parent] = [from[depth], to[depth], from[depth - 1] ?? ""];
    if (!user || !needed) continue;
    found.set(parent, (found.get(parent) ?? new Map()).set(`${user}>${needed}`, [needed, user]));
  }
  return found;
}

/** Each container by itself, from the inside out: one flat layout is slow and very wide. */
export async function layOutInParts(diagram: Diagram): Promise<Layout> {
  const [children, ties] = [childrenOf(diagram), tiesByParent(diagram)];
  const places: Places = new Map();

  const arrange = async (parent: string): Promise<{ width: number; height: number }> => {
    const items = children.get(parent) ?? [];
    if (items.length === 0) return CARD;
    const sizes = await Promise.all(items.map((item) => arrange(item.id)));
    const laid = await layoutEngine().layout({
      id: "root",
      layoutOptions: {
        "elk.algorithm": "layered",
        "elk.edgeRouting": "POLYLINE",
        "elk.padding": "[top=0,left=0,bottom=0,right=0]",
        "elk.aspectRatio": "1.5",
        "elk.spacing.nodeNode": String(GAP.y),
        "elk.spacing.componentComponent": "36",
        "elk.layered.spacing.nodeNodeBetweenLayers": String(GAP.x),
        "elk.layered.edgeRouting.polyline.slopedEdgeZoneWidth": "1000",
        "elk.layered.thoroughness": "1",
        "elk.layered.nodePlacement.strategy": "SIMPLE",
      },
      children: items.map((item, at) => ({ id: item.id, ...sizes[at] })),
      edges: backbone([...(ties.get(parent)?.values() ?? [])]).map(([a, b]) => ({
        id: `${b}>${a}`,
        sources: [a],
        targets: [b],
      })),
    });
    const rects = (laid.children ?? []) as (Rect & { id: string })[];
    squeeze(rects);
    wrap(rects);
    const [origin, all] = [originIn(parent), union(rects)];
    for (const { id, x, y } of rects)
      places.set(id, { x: Math.round(origin.x + x - all.x), y: Math.round(origin.y + y - all.y) });
    return { width: origin.x + all.width + PAD, height: origin.y + all.height + PAD };
  };

  await arrange("");
  return { places, routes: new Map() };
}

/**
 * ELK's time grows with each layer that a line crosses. Of many ties, each node keeps only the one
 * that decides its layer.
 */
function backbone(ties: [string, string][]): [string, string][] {
  if (ties.length <= 200) return ties;
  const users = Map.groupBy(ties, ([needed]) => needed);
  const waiting = new Map(
    [...Map.groupBy(ties, ([, user]) => user)].map(([id, own]) => [id, own.length]),
  );
  const ready = [...users.keys()].filter((id) => !waiting.has(id));
  const kept: [string, string][] = [];
  for (const id of ready) {
    for (const tie of users.get(id) ?? []) {
      const left = (waiting.get(tie[1]) ?? 0) - 1;
      waiting.set(tie[1], left);
      if (left > 0) continue;
      kept.push(tie);
      ready.push(tie[1]);
    }
  }
  return kept;
}

/** ELK leaves room for routes that are not drawn. This closes up empty columns and rows. */
function squeeze(rects: Rect[]) {
  for (const [axis, size, most] of [
    ["x", "width", GAP.x + 20],
    ["y", "height", GAP.y + 14],
  ] as const) {
    let [reach, shift] = [-Infinity, 0];
    for (const rect of rects.toSorted((a, b) => a[axis] - b[axis])) {
      if (reach > -Infinity) shift += Math.max(0, rect[axis] - reach - most);
      reach = Math.max(reach, rect[axis] + rect[size]);
      rect[axis] -= shift;
    }
  }
}

/** A very tall layout continues in further columns, like a newspaper. */
function wrap(rects: Rect[]) {
  const all = union(rects);
  const columns = Math.round(Math.sqrt((1.5 * all.height) / all.width));
  if (columns < 2 || all.height < 2400) return;
  let left = 0;
  const bands = Map.groupBy(rects, (rect) => Math.floor(((rect.y - all.y) * columns) / all.height));
  for (const [, band] of [...bands].sort(([a], [b]) => a - b)) {
    const own = union(band);
    for (const rect of band) Object.assign(rect, { x: rect.x - own.x + left, y: rect.y - own.y });
    left += own.width + GAP.x;
  }
}

/** Keep what has a place, and find room for the rest beside what they are tied to. */
export function fillIn(diagram: Diagram, known: Places): Places {
  const places: Places = new Map(known);
  const [children, ties] = [childrenOf(diagram), tiesByParent(diagram)];
  const groups = [...children].reverse();
  for (const [parent, items] of groups) {
    const fresh = items.filter((item) => !places.has(item.id));
    if (fresh.length === 0) continue;
    const taken = rectsOf(items, places, sizesOf(diagram, places));
    const own = [...(ties.get(parent)?.values() ?? [])];
    for (const item of fresh) {
      const needed = own.flatMap(([a, b]) => (b === item.id && taken.get(a)) || []);
      const beside = needed.length ? union(needed) : null;
      const all = union(taken.values());
      const start = beside
        ? { x: beside.x + beside.width + GAP.x, y: beside.y }
        : taken.size
          ? { x: all.x, y: all.y + all.height + GAP.y }
          : originIn(parent);
      const rect = clear({ ...start, ...CARD }, [...taken.values()]);
      taken.set(item.id, rect);
      places.set(item.id, { x: rect.x, y: rect.y });
    }
  }
  return separate(diagram, places, groups);
}

function rectsOf(items: Item[], places: Places, sizes: ReturnType<typeof sizesOf>) {
  const rects = new Map<string, Rect>();
  for (const { id } of items) {
    const at = places.get(id);
    if (at) rects.set(id, { ...at, ...(sizes.get(id) ?? CARD) });
  }
  return rects;
}

function clear(rect: Rect, others: Rect[]): Rect {
  const moved = { ...rect };
  for (let hit: Rect | undefined; ; ) {
    hit = others.find((other) => overlaps(moved, other, 4));
    if (!hit) return moved;
    moved.y = hit.y + hit.height + GAP.y;
  }
}

/** Only what a container has grown over is moved. */
function separate(diagram: Diagram, places: Places, groups: [string, Item[]][]): Places {
  const containers = new Set(groups.map(([parent]) => parent));
  for (const [, items] of groups) {
    if (!items.some((item) => containers.has(item.id))) continue;
    const rects = [...rectsOf(items, places, sizesOf(diagram, places))];
    const fixed: Rect[] = [];
    for (const [id, rect] of rects.sort(
      ([a, p], [b, q]) => +containers.has(b) - +containers.has(a) || p.y - q.y,
    )) {
      const moved = clear(rect, fixed);
      if (moved.y !== rect.y) places.set(id, { x: moved.x, y: moved.y });
      if (containers.has(id) || moved.y !== rect.y) fixed.push(moved);
    }
  }
  return places;
}
