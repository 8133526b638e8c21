import type { Diagram, Item, Tie } from "./diagram";

export const CARD = { width: 196, height: 48 };
export const PAD = 20;
export const HEADER = 58;

export interface Point {
  x: number;
  y: number;
}
export interface Rect extends Point {
  width: number;
  height: number;
}
/** Each item's corner, from its container's. */
export type Places = Map<string, Point>;
export interface Shape extends Item, Rect {
  depth: number;
}
/** A line's way round the nodes. It holds for as long as both ends stay where they were. */
export interface Route {
  points: Point[];
  label?: Point;
  ends: [Point, Point];
}
export type Routes = Map<string, Route>;
export interface Curve extends Tie {
  /** Of a Bézier curve, which is drawn where there is no route. */
  points: [Point, Point, Point, Point];
  route?: Route;
  bounds: Rect;
}
export interface Scene {
  shapes: Map<string, Shape>;
  curves: Curve[];
  bounds: Rect;
}

export function union(rects: Iterable<Rect>): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const rect of rects) {
    left = Math.min(left, rect.x);
    top = Math.min(top, rect.y);
    right = Math.max(right, rect.x + rect.width);
    bottom = Math.max(bottom, rect.y + rect.height);
  }
  if (left === Infinity) return { x: 0, y: 0, ...CARD };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const overlaps = (a: Rect, b: Rect, gap = 0) =>
  a.x < b.x + b.width + gap &&
  b.x < a.x + a.width + gap &&
  a.y < b.y + b.height + gap &&
  b.y < a.y + a.height + gap;

export const centre = (rect: Rect): Point => ({
  x: rect.x + rect.width / 2,
  y: rect.y + rect.height / 2,
});

/** A container is as large as its contents need. */
export function sizesOf(diagram: Diagram, places: Places) {
  const sizes = new Map([...diagram.items.keys()].map((id) => [id, { ...CARD }]));
  for (const item of [...diagram.items.values()].reverse()) {
    const [outer, own, at] = [sizes.get(item.parent), sizes.get(item.id), places.get(item.id)];
    if (!outer || !own || !at) continue;
    outer.width = Math.max(outer.width, at.x + own.width + PAD);
    outer.height = Math.max(outer.height, at.y + own.height + PAD);
  }
  return sizes;
}

export function sceneOf(diagram: Diagram, places: Places, routes?: Routes): Scene {
  const sizes = sizesOf(diagram, places);
  const shapes = new Map<string, Shape>();
  for (const item of diagram.items.values()) {
    const [at, outer] = [places.get(item.id), shapes.get(item.parent)];
    if (!at || (item.parent && !outer)) continue;
    const [x, y] = [at.x + (outer?.x ?? 0), at.y + (outer?.y ?? 0)];
    shapes.set(item.id, {
      ...item,
      x,
      y,
      ...(sizes.get(item.id) ?? CARD),
      depth: outer ? outer.depth + 1 : 0,
    });
  }
  const curves = diagram.ties.flatMap((tie) => {
    const [from, to] = [shapes.get(tie.from), shapes.get(tie.to)];
    if (!from || !to) return [];
    const [curve, route] = [curveOf(tie, from, to), routes?.get(tie.id)];
    const holds = route && isAt(from, route.ends[0]) && isAt(to, route.ends[1]);
    return [holds ? { ...curve, route, bounds: around(route.points) } : curve];
  });
  return {
    shapes,
    curves,
    bounds: union([...shapes.values(), ...curves.flatMap((own) => (own.route ? own.bounds : []))]),
  };
}

const isAt = (a: Point, b: Point) => a.x === b.x && a.y === b.y;
export const around = (points: Point[]) =>
  union(points.map((own) => ({ ...own, width: 1, height: 1 })));

/** The middle goes, since names tend to differ at their ends. */
export function shorten(text: string, most: number) {
  const half = Math.floor((most - 1) / 2);
  return text.length <= most ? text : `${text.slice(0, most - 1 - half)}…${text.slice(-half)}`;
}

export function labelOf({ edge }: Tie) {
  const text = shorten(edge.label || edge.kind, 22);
  return { text, width: text.length * 5.2 };
}

/** As SVG writes it. A route's corners are rounded. */
export function pathOf({ points: [a, b, c, d], route }: Curve): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  if (!route) return `M${at(a)}C${at(b)} ${at(c)} ${at(d)}`;
  const towards = (from: Point, to: Point) => {
    const share = Math.min(0.5, 7 / Math.hypot(to.x - from.x, to.y - from.y));
    return at({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
  };
  const steps = route.points.map((point, index, all) => {
    const [before, after] = [all[index - 1], all[index + 1]];
    if (!before || !after) return (before ? "L" : "M") + at(point);
    return `L${towards(point, before)}Q${at(point)} ${towards(point, after)}`;
  });
  return steps.join("");
}

function curveOf(tie: Tie, from: Rect, to: Rect): Curve {
  const sideways = from.x > to.x + to.width + 8 || to.x > from.x + from.width + 8;
  const [along, size] = sideways ? (["x", "width"] as const) : (["y", "height"] as const);
  const sign = centre(to)[along] > centre(from)[along] ? 1 : -1;
  // On a container, a line meets the header.
  const side = (rect: Rect, direction: number): Point => ({
    ...(sideways ? { x: 0, y: rect.y + CARD.height / 2 } : { x: rect.x + CARD.width / 2, y: 0 }),
    [along]: rect[along] + (direction > 0 ? rect[size] : 0),
  });
  const [start, end] = [side(from, sign), side(to, -sign)];
  const pull = sign * Math.min(160, Math.max(20, Math.abs(end[along] - start[along]) / 2));
  const points: Curve["points"] = [
    start,
    { ...start, [along]: start[along] + pull },
    { ...end, [along]: end[along] - pull },
    end,
  ];
  return { ...tie, points, bounds: around(points) };
}

export function pointOn({ points: [a, b, c, d] }: Curve, t: number): Point {
  const mix = (axis: "x" | "y") =>
    (1 - t) ** 3 * a[axis] +
    3 * (1 - t) ** 2 * t * b[axis] +
    3 * (1 - t) * t * t * c[axis] +
    t ** 3 * d[axis];
  return { x: mix("x"), y: mix("y") };
}

/** The innermost shape at a point. */
export function shapeAt(scene: Scene, point: Point): Shape | undefined {
  const spot = { ...point, width: 0, height: 0 };
  return [...scene.shapes.values()].findLast((shape) => !shape.inner && overlaps(shape, spot));
}

export function neighbours(scene: Scene, ids: Set<string>): Set<string> {
  const near = new Set(ids);
  for (const { from, to } of scene.curves) {
    if (ids.has(from) || ids.has(to)) near.add(from).add(to);
  }
  for (const shape of scene.shapes.values()) {
    if (ids.has(shape.parent)) near.add(shape.id);
    if (ids.has(shape.id)) near.add(shape.parent);
  }
  return near;
}
