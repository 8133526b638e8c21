import { SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, byId, call, type Schemas } from "../api/client";
import { Canvas } from "../canvas/Canvas";
import { applyChange, type Graph } from "../canvas/diagram";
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

const WORST_FIRST = ["failed", "in_progress", "waiting", "complete", "rehearsed", "deleted"];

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
  // A TOSCA node is as far on as the least advanced of its steps or resources.
  for (const nameOf of [
    (owner: string) => owner,
    (owner: string) => owner.replace(/\[\d+\]$/, ""),
  ]) {
    const owned = Map.groupBy(
      Object.values(run.resources).filter((own) => own.owner),
      (own) => nameOf(own.owner),
    );
    for (const [name, own] of owned) {
      const has = (status: string) => own.some((row) => row.status === status);
      const partly = has("waiting") && has("complete") && !run.finished;
      const kind =
        partly && !has("failed") ? "in_progress" : (WORST_FIRST.find(has) ?? "unchanged");
      marks.set(name, { kind, text: kind.replace("_", " ") });
    }
  }
  // Heat lets these go on after a failure, and the run does not follow them any more.
  for (const [name, { kind }] of run.finished ? marks : [])
    if (kind === "in_progress") marks.set(name, { kind: "warning", text: "was still running" });
  for (const { node } of drift)
    marks.set(node.split("/")[0] ?? "", { kind: "error", text: "drifted" });
  return marks;
}

const withoutCounts = (graph: Graph): Graph => ({
  ...graph,
  boxes: new Map(
    [...graph.boxes].map(([id, box]) => [id, { ...box, node: { ...box.node, size: "" } }]),
  ),
});

export function LiveGraph({ run, drift }: { run: Run; drift: Schemas["Drift"][] }) {
  const { picture, error, loadNested } = useVersion(run.version);
  const [selected, setSelected] = useState(new Set<string>());
  const marks = useMemo(() => marksOf(run, drift), [run, drift]);
  const [view, setView] = useState("Nodes");
  const isTosca = picture?.outline?.dialect === "tosca";
  // The picture counts members for the default values, which this run may not have.
  const recount = Boolean(picture) && Object.keys(run.values).length > 0;
  const instances = useQuery({
    queryKey: ["instances", run.id, run.finished],
    queryFn: async () =>
      applyChange(null, await call(api.GET("/api/v1/runs/{id}/instances/", byId(run.id)))),
    enabled: view === "Instances" || (recount && !isTosca),
    placeholderData: (old, query) => (query?.queryKey[1] === run.id ? old : undefined),
    structuralSharing: false,
  });
  const nodes = useMemo(
    () => (recount && picture?.graph ? withoutCounts(picture.graph) : picture?.graph),
    [picture, recount],
  );
  const graph =
    isTosca && view === "Instances"
      ? instances.data
      : (!isTosca && recount && instances.data) || nodes;
  if (!picture || !graph) return <Waiting error={error ?? instances.error} />;
  return (
    <Canvas
      key={`${run.version}:${view}`}
      {...{ selected, marks, loadNested }}
      graph={graph}
      positions={picture.positions}
      onSelect={(ids) => setSelected(new Set(ids))}
    >
      {isTosca && (
        <div className="floating" style={{ right: 8, top: 8 }}>
          <SegmentedControl
            size="xs"
            aria-label="Draw"
            data={["Nodes", "Instances"]}
            value={view}
            onChange={setView}
          />
        </div>
      )}
    </Canvas>
  );
}
