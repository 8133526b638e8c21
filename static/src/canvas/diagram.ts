import type { Schemas } from "../api/client";

export type Box = Schemas["Box"];
export type Edge = Schemas["Edge"];

export interface Graph {
  token: string;
  boxes: Map<string, Box>;
  edges: Map<string, Edge>;
}

const keyOf = (edge: Edge) => `${edge.source}\n${edge.target}`;

export function applyChange(old: Graph | null, change: Schemas["GraphChange"]): Graph {
  if (old && !change.whole && change.token === old.token) return old;
  const base = change.whole ? null : old;
  const graph = { token: change.token, boxes: new Map(base?.boxes), edges: new Map(base?.edges) };
  for (const id of change.removed_boxes) graph.boxes.delete(id);
  for (const box of change.boxes) graph.boxes.set(box.id, box);
  for (const edge of change.removed_edges) graph.edges.delete(keyOf(edge));
  for (const edge of change.edges) graph.edges.set(keyOf(edge), edge);
  return graph;
}

export interface Item {
  id: string;
  box: Box;
  /** The id of the container it is drawn in, or "". */
  parent: string;
  /** Part of a nested template or group that is opened in place, and not edited here. */
  inner: boolean;
  fold: "none" | "open" | "closed";
  hidden: number;
}

export interface Tie {
  id: string;
  from: string;
  to: string;
  edge: Edge;
}

/** What is visible, given what is folded. Parents come before their children. */
export interface Diagram {
  items: Map<string, Item>;
  ties: Tie[];
  /** For each of the graph's ids, the visible item that stands for it. */
  shownAs: Map<string, string>;
  /** Equal for diagrams that would be laid out alike. */
  shape: string;
}

/** A wait that Heat adds says nothing new if two other lines already lead there. */
function dropImplied(ties: Map<string, Tie>) {
  const needs = Map.groupBy(ties.values(), (own) => own.from);
  for (const { id, from, to, edge } of [...ties.values()]) {
    const others = edge.kind === "implicit" ? (needs.get(from) ?? []).slice(0, 20) : [];
    if (others.some((step) => ties.has(`${step.to}>${to}`))) ties.delete(id);
  }
}

/** Networks start open, and groups and nested templates closed. `toggled` turns that round. */
export function diagramOf(graph: Graph, toggled: Set<string>, nested: Map<string, Graph>): Diagram {
  const boxes = [...graph.boxes.values()];
  const ids = new Map(boxes.map((box) => [box.node.name, box.id]));
  const members = Map.groupBy(boxes, (box) => ids.get(box.within) ?? "");
  const items = new Map<string, Item>();
  const shownAs = new Map<string, string>();
  const ties = new Map<string, Tie>();

  const tie = (from = "", to = "", edge: Edge) => {
    const id = `${from}>${to}`;
    const contained = items.get(from)?.parent === to || items.get(to)?.parent === from;
    if (from && to && from !== to && !contained && !ties.has(id))
      ties.set(id, { id, from, to, edge });
  };

  const hide = (box: Box, behind: string) => {
    shownAs.set(box.id, behind);
    for (const member of members.get(box.id) ?? []) hide(member, behind);
  };

  const add = (box: Box, parent: string) => {
    const own = members.get(box.id) ?? [];
    const nests = Boolean(box.node.opens || box.node.member);
    const open = nests && !own.length ? toggled.has(box.id) : !toggled.has(box.id);
    const fold = nests || own.length ? (open ? "open" : "closed") : "none";
    items.set(box.id, {
      id: box.id,
      box,
      parent,
      inner: false,
      fold,
      hidden: open ? 0 : own.length,
    });
    shownAs.set(box.id, box.id);
    for (const member of own) {
      if (open) add(member, box.id);
      else hide(member, box.id);
    }
    if (nests && open && !own.length) addInside(box);
  };

  const addInside = (box: Box) => {
    const inside = nested.get(box.node.opens);
    const { member } = box.node;
    const one = {
      ...box,
      node: {
        ...box.node,
        name: "member",
        type: member,
        category: box.member_category,
        detail: "",
        size: "",
        condition: "",
      },
    };
    for (const own of inside?.boxes.values() ?? (box.node.opens ? [] : [one])) {
      const id = `${box.id}/${own.node.name}`;
      items.set(id, { id, box: own, parent: box.id, inner: true, fold: "none", hidden: 0 });
    }
    for (const edge of inside?.edges.values() ?? []) {
      tie(`${box.id}/${edge.source}`, `${box.id}/${edge.target}`, edge);
    }
  };

  for (const box of members.get("") ?? []) add(box, "");
  const visible = (name: string) => shownAs.get(ids.get(name) ?? "");
  for (const edge of graph.edges.values()) tie(visible(edge.source), visible(edge.target), edge);
  dropImplied(ties);
  const parts = [...items.values()].map((item) => `${item.id}<${item.parent}`);
  return {
    items,
    ties: [...ties.values()],
    shownAs,
    shape: [...parts, ...ties.keys()].sort().join(),
  };
}
