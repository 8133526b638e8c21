import { type RefObject, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { complain } from "../ui/dialogs";
import type { Diagram } from "./diagram";
import { fillIn, type Layout, layOutInParts } from "./layout";
import { ASPECTS, layOutWithRoutes } from "./routing";
import { type Places, type Routes, sceneOf } from "./scene";

export type Positions = Record<string, number[]>;
const isSmall = (diagram: Diagram) => diagram.items.size <= 80 && diagram.ties.length <= 160;
function layOut(diagram: Diagram, canvas: HTMLElement | null) {
  const tall = canvas && canvas.clientHeight > canvas.clientWidth;
  return isSmall(diagram)
    ? layOutWithRoutes(diagram, ASPECTS[tall ? "tall" : "wide"])
    : layOutInParts(diagram);
}

/** Routes are not saved. They are found again for the nodes that were left where they were put. */
async function routesFor(diagram: Diagram, places: Places) {
  const tried = await Promise.all(
    Object.values(ASPECTS).map((own) => layOutWithRoutes(diagram, own)),
  );
  const held = ({ routes }: Layout) =>
    sceneOf(diagram, places, routes).curves.filter((own) => own.route).length;
  return tried.reduce((best, own) => (held(own) > held(best) ? own : best)).routes;
}

/**
 * Until someone moves a node, a small diagram is laid out afresh as it changes.
 * After that, every position is theirs, and new nodes only look for room.
 */
export function usePlaces(
  canvas: RefObject<HTMLElement | null>,
  diagram: Diagram,
  saved: Positions,
  save?: (all: Positions) => void,
) {
  const [manual, setManual] = useState(() =>
    Object.keys(saved).some((id) => diagram.items.has(id)),
  );
  const [base, setBase] = useState<Places | null>(() =>
    manual ? new Map(Object.entries(saved).map(([id, [x = 0, y = 0]]) => [id, { x, y }])) : null,
  );
  const [routes, setRoutes] = useState<Routes>();
  const [done, setDone] = useState<string | null>(null);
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

  const wanted = !manual && (!base || isSmall(diagram)) ? diagram.shape : null;
  useEffect(() => {
    if (wanted === null) return;
    let current = true;
    layOut(last.current.diagram, canvas.current).then((laid) => {
      if (!current) return;
      setBase(laid.places);
      setRoutes(laid.routes);
      setDone(wanted);
    }, complain);
    return () => {
      current = false;
    };
  }, [wanted, canvas]);

  const [restored] = useState(manual && isSmall(diagram));
  useEffect(() => {
    const { diagram, places } = last.current;
    if (restored && places) routesFor(diagram, places).then(setRoutes, complain);
  }, [restored]);

  const move = useCallback(
    (moved: Places, done: boolean) => {
      const all = new Map([...(last.current.places ?? []), ...moved]);
      setManual(true);
      setBase(all);
      if (done) persist(all);
    },
    [persist],
  );

  const [tidying, setTidying] = useState(false);
  const tidy = useCallback(async () => {
    setTidying(true);
    const laid = await layOut(last.current.diagram, canvas.current).finally(() =>
      setTidying(false),
    );
    setBase(laid.places);
    setRoutes(laid.routes);
    if (manual) persist(laid.places);
  }, [manual, persist, canvas]);

  return { places, move, tidy, routes, busy: tidying || (wanted !== null && wanted !== done) };
}
