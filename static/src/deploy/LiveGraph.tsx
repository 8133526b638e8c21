import { useMemo, useState } from "react";
import type { Schemas } from "../api/client";
import { Canvas } from "../canvas/Canvas";
import type { Mark } from "../canvas/drawing";
import { useVersion } from "../canvas/useVersion";
import { Waiting } from "../ui/parts";

export type Run = Schemas["Run"];
const PLANNED = {
  create: "added",
  update: "changed",
  replace: "replaced",
  delete: "removed",
  unknown: "warning",
  none: "",
};

function marksOf(run: Run, drift: Schemas["Drift"][]) {
  const marks = new Map<string, Mark>();
  for (const { node, impact, disruption } of run.finished ? [] : run.plan) {
    const lost = disruption === "data-loss";
    marks.set(node, {
      kind: lost ? "error" : PLANNED[impact],
      text: impact === "unknown" ? "not known" : `will ${impact}${lost ? " · data loss" : ""}`,
    });
  }
  const rows = Object.entries(run.resources);
  const inside = Map.groupBy(rows, ([name]) => name.split("/").slice(0, -1).join("/"));
  for (const [name, { status }] of rows) {
    const own = status === "in_progress" ? inside.get(name) : undefined;
    const paused = own && rows.some(([other, row]) => row.hook && other.startsWith(`${name}/`));
    const count = own
      ? ` ${own.filter(([, row]) => /complete|unchanged|deleted/.test(row.status)).length}/${own.length}`
      : "";
    marks.set(
      name,
      paused
        ? { kind: "paused", text: "paused inside" }
        : { kind: status, text: status.replace("_", " ") + count },
    );
  }
  for (const { node } of drift)
    marks.set(node.split("/")[0] ?? "", { kind: "error", text: "drifted" });
  return marks;
}

export function LiveGraph({ run, drift }: { run: Run; drift: Schemas["Drift"][] }) {
  const { picture, error, loadNested } = useVersion(run.version);
  const [selected, setSelected] = useState(new Set<string>());
  const marks = useMemo(() => marksOf(run, drift), [run, drift]);
  if (!picture?.graph) return <Waiting error={error} />;
  return (
    <Canvas
      key={run.version}
      {...{ selected, marks, loadNested }}
      graph={picture.graph}
      positions={picture.positions}
      onSelect={(ids) => setSelected(new Set(ids))}
    />
  );
}
