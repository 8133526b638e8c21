import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { complain } from "../ui/dialogs";
import type { Diagram } from "./diagram";
import { fillIn, layOut } from "./layout";
import type { Places } from "./scene";

export type Positions = Record<string, number[]>;
const RELAYOUT_UP_TO = 150;

/**
 * Until someone moves a node, a small diagram is laid out afresh as it changes.
 * After that, every position is theirs, and new nodes only look for room.
 */
export function usePlaces(diagram: Diagram, saved: Positions, save?: (all: Positions) => void) {
  const [manual, setManual] = useState(() =>
    Object.keys(saved).some((id) => diagram.items.has(id)),
  );
  const [base, setBase] = useState<Places | null>(() =>
    manual ? new Map(Object.entries(saved).map(([id, [x = 0, y = 0]]) => [id, { x, y }])) : null,
  );
  const [layouts, setLayouts] = useState(0);
  const last = useRef({ diagram, places: base, base, parents: new Map<string, string>() });

  const places = useMemo(() => {
    const before = last.current;
    if (!base) return null;
    if (
      before.base === base &&
      before.places &&
      before.diagram.shape === diagram.shape &&
      before.parents.size
    )
      return before.places;
    const known = new Map(before.base === base ? before.places : base);
    for (const item of diagram.items.values()) {
      // A place is relative to a container, so it means nothing in another.
      if (before.base === base && (before.parents.get(item.id) ?? item.parent) !== item.parent)
        known.delete(item.id);
    }
    return before.base !== base && [...diagram.items.keys()].every((id) => known.has(id))
      ? known
      : fillIn(diagram, known);
  }, [diagram, base]);

  const persist = useCallback(
    (all: Places) => {
      const own = [...all].filter(([id]) => !id.includes("/"));
      save?.(Object.fromEntries(own.map(([id, { x, y }]) => [id, [Math.round(x), Math.round(y)]])));
    },
    [save],
  );

  useEffect(() => {
    const before = last.current;
    if (manual && places && before.base === base && before.places !== places && before.parents.size)
      persist(places);
    for (const item of diagram.items.values()) before.parents.set(item.id, item.parent);
    last.current = { diagram, places, base, parents: before.parents };
  }, [diagram, places, base, manual, persist]);

  const wanted = !manual && (!base || diagram.items.size <= RELAYOUT_UP_TO) ? diagram.shape : null;
  useEffect(() => {
    if (wanted === null) return;
    let current = true;
    layOut(last.current.diagram).then((laid) => {
      if (!current) return;
      setBase(laid);
      setLayouts((count) => count + 1);
    }, complain);
    return () => {
      current = false;
    };
  }, [wanted]);

  const move = useCallback(
    (moved: Places, done: boolean) => {
      const all = new Map([...(last.current.places ?? []), ...moved]);
      setManual(true);
      setBase(all);
      if (done) persist(all);
    },
    [persist],
  );

  const tidy = useCallback(async () => {
    const laid = await layOut(last.current.diagram);
    setBase(laid);
    setLayouts((count) => count + 1);
    if (manual) persist(laid);
  }, [manual, persist]);

  return { places, move, tidy, layouts };
}
