import { Button, SegmentedControl, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { api, call } from "../api/client";
import { Canvas, type CanvasHandle } from "../canvas/Canvas";
import type { Graph } from "../canvas/diagram";
import { useVersion } from "../canvas/useVersion";
import { Waiting } from "../ui/parts";
import { ChangeList } from "./ChangeList";
import { type Report, Summary } from "./impact";
import { CommentButton } from "./places";
import { TextDiff } from "./TextDiff";

/** The new graph, with what was removed still in its place. */
function withRemoved(old: Graph | null, now: Graph, report: Report): Graph {
  const gone = new Set(
    report.changes.filter((own) => own.change === "removed").map((own) => own.node),
  );
  for (const box of now.boxes.values()) gone.delete(box.node.name);
  const boxes = [...(old?.boxes.values() ?? [])].filter((own) => gone.has(own.node.name));
  const edges = [...(old?.edges ?? [])].filter(
    ([, own]) => gone.has(own.source) || gone.has(own.target),
  );
  const ghosts = boxes.map((own) => {
    const id = now.boxes.has(own.id) ? `${own.id}-old` : own.id;
    return [id, { ...own, id, node: { ...own.node, enabled: false } }] as const;
  });
  return {
    token: "",
    boxes: new Map([...now.boxes, ...ghosts]),
    edges: new Map([...now.edges, ...edges]),
  };
}

function markOf({ change, impact, disruption }: Report["changes"][number]) {
  const text = change === "changed" && impact === "replace" ? "replaced" : change;
  const lost = disruption === "data-loss";
  return { kind: lost ? "error" : text, text: lost ? `${text} · data loss` : text };
}

const useReport = (old: number, now: number) =>
  useQuery({
    queryKey: ["compare", old, now],
    queryFn: () =>
      call(
        api.GET("/api/v1/versions/{id}/compare/", {
          params: { path: { id: now }, query: { against: old } },
        }),
      ),
    staleTime: "static",
  });

interface Props {
  old: number;
  now: number;
  /** An earlier revision, for the text alone: it never ran, so the impact stays that on `old`. */
  since?: number;
  children?: ReactNode;
}

export function Comparison({ old, now, since, children }: Props) {
  const { data: report, error } = useReport(old, now);
  const files = useReport(since || old, now).data?.files;
  const [before, after] = [useVersion(old).picture, useVersion(now)];
  const [view, setView] = useState(since ? "Text" : "Graph");
  const [picked, setPicked] = useState("");
  const canvas = useRef<CanvasHandle>(null);
  const drawn = after.picture?.graph;
  const graph = useMemo(
    () => before && drawn && report && withRemoved(before.graph, drawn, report),
    [before, drawn, report],
  );
  const marks = useMemo(
    () => new Map(report?.changes.map((own) => [own.node, markOf(own)])),
    [report],
  );
  const id = [...(graph?.boxes.values() ?? [])].find((own) => own.node.name === picked)?.id;
  const selected = useMemo(() => new Set(id ? [id] : []), [id]);
  useEffect(() => void (id && canvas.current?.reveal(id)), [id]);
  if (!report)
    return (
      <div className="grow">
        <Waiting error={error} />
      </div>
    );
  return (
    <>
      <section className="column changes" aria-label="Changes">
        <Stack className="scroll" p="sm" gap="xs" tabIndex={0}>
          <div>
            <Summary report={report} />
          </div>
          {picked && (
            <Text size="sm">
              Only {picked} <CommentButton at={{ file: after.picture?.root, node: picked }} />{" "}
              <Button size="compact-xs" variant="default" onClick={() => setPicked("")}>
                Show all
              </Button>
            </Text>
          )}
          <ChangeList report={report} only={picked} onPick={setPicked} />
        </Stack>
      </section>
      <main className="column grow">
        <div className="strip" style={{ height: 42 }}>
          <SegmentedControl
            size="xs"
            aria-label="View"
            data={["Graph", "Text"]}
            value={view}
            onChange={setView}
          />
          <span className="grow" />
          {children}
        </div>
        {view === "Text" || drawn === null ? (
          files && <TextDiff files={files} />
        ) : graph ? (
          <Canvas
            {...{ graph, marks, selected }}
            handle={canvas}
            positions={{ ...before?.positions, ...after.picture?.positions }}
            loadNested={after.loadNested}
            onSelect={([own = ""]) => setPicked(graph.boxes.get(own)?.node.name ?? "")}
          />
        ) : (
          <Waiting error={after.error} />
        )}
      </main>
    </>
  );
}
