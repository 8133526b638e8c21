import { useMemo, useRef } from "react";
import type { Painting } from "./paint";
import type { Shape } from "./scene";
import type { TileData, TileNode } from "./Tile";

const FITS = "#16a34a";

/** React Flow's nodes for the shapes. One that has not changed stays the same object. */
export function useTiles(
  shapes: Shape[],
  painting: Painting,
  lit: Set<string> | null,
  offered: boolean,
) {
  const kept = useRef(new Map<string, { signature: string; node: TileNode }>());
  return useMemo(() => {
    const { theme, selected, marks } = painting;
    const next = new Map<string, { signature: string; node: TileNode }>();
    for (const { id, x, y, box, fold, hidden, inner, width, height, depth, parent } of shapes) {
      const chosen = selected.has(id);
      const [outer, { name }] = [painting.scene.shapes.get(parent)?.box.node, box.node];
      // In a group, the first member stands for all.
      const inside = outer?.member ? (outer.opens ? `0/${name}` : "0") : name;
      const mark = marks.get(inner ? `${outer?.name}/${inside}` : name);
      const fits = offered && lit?.has(id);
      const ring = fits ? FITS : chosen ? theme.accent : undefined;
      const faded = lit !== null && !lit.has(id) && !chosen;
      const data: TileData = { box, fold, hidden, inner, width, height, theme, mark, ring, faded };
      const signature = JSON.stringify([x, y, chosen, data]);
      const old = kept.current.get(id);
      if (old?.signature === signature) {
        next.set(id, old);
        continue;
      }
      const node: TileNode = {
        id,
        type: "tile",
        position: { x, y },
        width,
        height,
        measured: { width, height },
        data,
        selected: chosen,
        zIndex: fold === "open" ? depth - 3 : 2,
        className: fold === "open" ? "frame" : undefined,
        ariaLabel: [box.node.name, box.node.type, mark?.text].filter(Boolean).join(", "),
        ...(inner && { draggable: false, selectable: false, focusable: false }),
      };
      next.set(id, { signature, node });
    }
    kept.current = next;
    return [...next.values()].map((own) => own.node);
  }, [shapes, painting, lit, offered]);
}
