import type { ElkExtendedEdge, ElkNode } from "elkjs/lib/elk-api";
import type { Diagram, Tie } from "./diagram";
import { childrenOf, type Layout, layoutEngine } from "./layout";
import {
  around,
  CARD,
  HEADER,
  labelOf,
  overlaps,
  PAD,
  type Point,
  type Rect,
  sceneOf,
} from "./scene";

export const ASPECTS = { tall: 0.75, wide: 1.4 };
const SPACING = {
  "elk.spacing.nodeNode": "24",
  "elk.spacing.edgeNode": "14",
  "elk.spacing.edgeEdge": "8",
  "elk.spacing.componentComponent": "32",
  "elk.layered.spacing.nodeNodeBetweenLayers": "16",
  "elk.layered.spacing.edgeNodeBetweenLayers": "14",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "8",
  "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
  "elk.layered.edgeLabels.centerLabelPlacementStrategy": "HEAD_LAYER",
};

/** A small diagram in one piece, with lines that go round the nodes. Across or down, as fits best. */
export async function layOutWithRoutes(diagram: Diagram, aspect: number): Promise<Layout> {
  const [across, down] = await Promise.all([
    arrange(diagram, aspect, "RIGHT"),
    arrange(diagram, aspect, "DOWN"),
  ]);
  const extent = ({ width = 0, height = 0 }: ElkNode) => Math.max(width / aspect, height, 600);
  if (extent(across) <= extent(down)) return read(diagram, across);
  const layout = read(diagram, down);
  const crossed = crossedTitles(diagram, layout);
  return crossed.size ? read(diagram, await arrange(diagram, aspect, "DOWN", crossed)) : layout;
}

/** Lines that go down enter a container by its header. These would run through its name. */
function crossedTitles(diagram: Diagram, { places, routes }: Layout) {
  const steps = [...routes.values()].flatMap(({ points }) =>
    points.slice(1).map((to, at) => around([points[at] ?? to, to])),
  );
  const widths = new Map<string, number>();
  for (const { id, fold, box, x, y } of sceneOf(diagram, places).shapes.values()) {
    const width = 56 + 7.5 * Math.max(box.node.name.length, 8);
    if (
      fold === "open" &&
      steps.some((step) => overlaps(step, { x, y, width, height: CARD.height }))
    )
      widths.set(id, Math.round(width));
  }
  return widths;
}

function arrange(
  diagram: Diagram,
  aspect: number,
  direction: string,
  margins?: Map<string, number>,
) {
  const children = childrenOf(diagram);
  const nodesIn = (parent: string): ElkNode[] =>
    (children.get(parent) ?? []).map(({ id }) => ({
      id,
      ...CARD,
      children: nodesIn(id),
      // All lines to one node share a trunk.
      ports: children.has(id) ? [] : [{ id: `${id}:trunk` }],
      layoutOptions: {
        ...SPACING,
        "elk.padding": `[top=${HEADER},left=${margins?.get(id) ?? PAD},bottom=${PAD},right=${PAD}]`,
      },
    }));
  const edge = (tie: Tie): ElkExtendedEdge => {
    const { text, width } = labelOf(tie);
    const label = { text, width, height: 10, layoutOptions: { "elk.edgeLabels.inline": "true" } };
    const sources = [children.has(tie.to) ? tie.to : `${tie.to}:trunk`];
    return {
      id: tie.id,
      sources,
      targets: [tie.from],
      labels: tie.edge.kind === "implicit" ? [] : [label],
    };
  };
  const nested = children.size > 1;
  return layoutEngine().layout<ElkNode>({
    id: "root",
    layoutOptions: {
      ...SPACING,
      "elk.direction": direction,
      "elk.aspectRatio": String(aspect),
      "elk.hierarchyHandling":
        nested && diagram.ties.length ? "INCLUDE_CHILDREN" : "SEPARATE_CHILDREN",
      "elk.json.edgeCoords": "ROOT",
    },
    children: nodesIn(""),
    edges: diagram.ties.map(edge),
  });
}

function read(diagram: Diagram, root: ElkNode): Layout {
  const layout: Layout = { places: new Map(), routes: new Map() };
  const visit = ({ children = [] }: ElkNode) => {
    for (const child of children) {
      layout.places.set(child.id, { x: Math.round(child.x ?? 0), y: Math.round(child.y ?? 0) });
      visit(child);
    }
  };
  visit(root);
  const { shapes } = sceneOf(diagram, layout.places);
  const edges = new Map(root.edges?.map((own) => [own.id, own]));
  for (const { id, from, to } of diagram.ties) {
    const [section, label] = [
      edges.get(id)?.sections?.[0],
      edges.get(id)?.labels?.[0] as Rect | undefined,
    ];
    if (!section) continue;
    layout.routes.set(id, {
      points: [section.startPoint, ...(section.bendPoints ?? []), section.endPoint].reverse(),
      label: label && { x: label.x + label.width / 2, y: label.y + label.height / 2 },
      ends: [shapes.get(from) as Point, shapes.get(to) as Point],
    });
  }
  return layout;
}
