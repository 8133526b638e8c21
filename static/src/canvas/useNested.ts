import { useCallback, useEffect, useState } from "react";
import { complain } from "../ui/dialogs";
import type { Graph } from "./diagram";

/** Which containers are folded the other way, and the graphs of the templates that are open. */
export function useNested(graph: Graph, load: (file: string) => Promise<Graph | null>) {
  const [toggled, setToggled] = useState(new Set<string>());
  const [nested, setNested] = useState(new Map<string, Graph>());
  const toggle = useCallback(
    (id: string) => setToggled((old) => old.symmetricDifference(new Set([id]))),
    [],
  );
  const wanted = [
    ...new Set([...toggled].flatMap((id) => graph.boxes.get(id)?.node.opens || [])),
  ].join("\n");
  useEffect(() => {
    for (const file of wanted ? wanted.split("\n") : []) {
      load(file).then((own) => own && setNested((old) => new Map(old).set(file, own)), complain);
    }
  }, [wanted, load]);
  return { toggled, toggle, nested };
}
