import { Button, Group, Text, UnstyledButton } from "@mantine/core";
import { useState } from "react";
import type { Diagnostic } from "../api/client";
import { shortType } from "../canvas/look";
import { type Change, DONE, Harm, type Report } from "./impact";
import { CommentButton } from "./places";

const STEP = 50;

function Entry({ change, onPick }: { change: Change; onPick(name: string): void }) {
  const names = change.node.split("/");
  // A group's member is written in the group.
  const at = { file: change.file, node: names.findLast((own) => !/^\d+$/.test(own)) };
  return (
    <article className="change" aria-label={change.node}>
      <Group gap={6} wrap="nowrap" className="commentable">
        <UnstyledButton fw={600} fz="sm" className="clip" onClick={() => onPick(names[0] ?? "")}>
          {change.node}
        </UnstyledButton>
        <span className="faint grow clip">{shortType(change.type)}</span>
        <CommentButton at={at} />
        <Harm disruption={change.disruption} />
      </Group>
      <Text size="sm">
        <b>{DONE[change.impact].replace(/^./, (first) => first.toUpperCase())}.</b>{" "}
        {change.reasons.join(" ")}
      </Text>
      {change.fields.map((own) => (
        <div key={own.name} className="commentable">
          <span className="faint">
            {own.name}{" "}
            {own.impact === "replace" && <span className="error">forces the replacement</span>}
          </span>{" "}
          <CommentButton at={{ ...at, field: own.name }} />
          {own.old === own.new ? (
            <pre>{own.new}</pre>
          ) : (
            <>
              {own.old && <pre data-kind="removed">{own.old}</pre>}
              {own.new && <pre data-kind="added">{own.new}</pre>}
            </>
          )}
        </div>
      ))}
    </article>
  );
}

function Problems({ title, found }: { title: string; found: Diagnostic[] }) {
  if (found.length === 0) return null;
  return (
    <section aria-label={title}>
      <div className="heading">{title}</div>
      {found.slice(0, STEP).map((own) => (
        <Text key={`${own.file}:${own.line}:${own.column}:${own.message}`} size="sm" px={10}>
          <span className={own.severity}>
            {own.file}:{own.line}
          </span>{" "}
          {own.message}
        </Text>
      ))}
      {found.length > STEP && <div className="faint">and {found.length - STEP} more</div>}
    </section>
  );
}

export function ChangeList({
  report,
  only,
  onPick,
}: {
  report: Report;
  only?: string;
  onPick(name: string): void;
}) {
  const [most, setMost] = useState(STEP);
  const changes = report.changes.filter((own) => !only || own.node.split("/")[0] === only);
  return (
    <>
      <Problems title="New problems" found={report.new_problems} />
      {changes.slice(0, most).map((own) => (
        <Entry key={`${own.change}:${own.node}`} change={own} onPick={onPick} />
      ))}
      {changes.length > most && (
        <Button variant="subtle" onClick={() => setMost(most + 4 * STEP)}>
          Show more ({changes.length - most})
        </Button>
      )}
      {!only && report.entries.length > 0 && (
        <section aria-label="Other changes">
          <div className="heading">Other changes</div>
          {report.entries.map((own) => (
            <Text key={`${own.file}:${own.name}`} size="sm" px={10}>
              {own.name} is {own.change} <span className="faint">in {own.file}</span>
            </Text>
          ))}
        </section>
      )}
      <Problems title="Fixed problems" found={report.fixed_problems} />
    </>
  );
}
