import { Code, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import { BADGES } from "../canvas/look";
import { useVersion } from "../canvas/useVersion";
import { PAGE, Pager } from "../pages/Pager";
import { Hint } from "../ui/parts";
import type { Run } from "./LiveGraph";

const MOST = 300;

/** A bar for each resource that has begun, then what each of the others waits for. */
export function Timeline({ run }: { run: Run }) {
  const graph = useVersion(run.version).picture?.graph;
  const rows = Object.entries(run.resources);
  const begun = rows
    .filter(([, own]) => own.started)
    .sort(([, a], [, b]) => a.started.localeCompare(b.started));
  const first = Date.parse(begun[0]?.[1].started ?? "");
  const now = run.finished ? Date.parse(run.finished) : Date.now();
  const endOf = (ended: string) => (ended ? Date.parse(ended) : now);
  const whole = Math.max(1000, ...begun.map(([, own]) => endOf(own.ended) - first));
  const [from, to] =
    run.action === "delete" ? (["target", "source"] as const) : (["source", "target"] as const);
  const needs = Map.groupBy(graph?.edges.values() ?? [], (edge) => edge[from]);
  const isOpen = (name: string) =>
    /waiting|in_progress|paused|failed/.test(run.resources[name]?.status ?? "");
  const waiting = rows.filter(([, own]) => own.status === "waiting" || own.hook);
  return (
    <section aria-label="Timeline">
      {begun.length + waiting.length === 0 && <Hint>No resource has been touched.</Hint>}
      {begun.slice(-MOST).map(([name, { started, ended, status }]) => {
        const [start, length] = [Date.parse(started) - first, endOf(ended) - Date.parse(started)];
        return (
          <div key={name} style={{ marginBottom: 6 }}>
            <Text size="xs">
              {name}{" "}
              <span className="faint">
                {status.replace("_", " ")}, {Math.max(0, Math.round(length / 1000))} s
              </span>
            </Text>
            <div
              style={{
                height: 5,
                minWidth: 3,
                borderRadius: 3,
                background: BADGES[status] ?? "#78716c",
                marginLeft: `${(99 * start) / whole}%`,
                width: `${(99 * length) / whole}%`,
              }}
            />
          </div>
        );
      })}
      {waiting.slice(0, MOST).map(([name, { hook }]) => {
        const open = (needs.get(name) ?? []).map((edge) => edge[to]).filter(isOpen);
        const cause = hook ? `its ${hook} hook` : open.slice(0, 4).join(", ") || "its turn";
        return (
          <Text key={name} size="xs">
            {name}{" "}
            <span className="faint">
              {run.finished ? "was waiting" : "waits"} for {cause}
            </span>
          </Text>
        );
      })}
    </section>
  );
}

export function Events({ run }: { run: Run }) {
  const [page, setPage] = useState(1);
  const { data } = useQuery({
    queryKey: ["events", run.id, page, run.progressed],
    queryFn: () =>
      call(
        api.GET("/api/v1/runs/{id}/events/", {
          params: { path: { id: run.id }, query: { limit: PAGE, offset: (page - 1) * PAGE } },
        }),
      ),
    placeholderData: (old) => old,
  });
  return (
    <section aria-label="Events">
      {data?.count === 0 && <Hint>Nothing has been reported.</Hint>}
      {data?.results.map((own) => (
        <Text key={own.id} component="div" size="xs" mb={4} style={{ overflowWrap: "anywhere" }}>
          <span className="faint">{new Date(own.time).toLocaleTimeString()}</span>{" "}
          <b>{own.resource || "The stack"}</b>{" "}
          <span className={own.status.endsWith("FAILED") ? "error" : undefined}>
            {own.status.toLowerCase().replaceAll("_", " ")}
          </span>{" "}
          <span className="faint">{own.reason}</span>
          {own.log && (
            <details open={own.status === "FAILED"}>
              <summary>Log</summary>
              <Code block mah={300} tabIndex={0}>
                {own.log}
              </Code>
            </details>
          )}
        </Text>
      ))}
      <Pager count={data?.count} page={page} onChange={setPage} />
    </section>
  );
}
