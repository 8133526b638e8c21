import { Alert, Badge } from "@mantine/core";
import type { Schemas } from "../api/client";
import { counted } from "../ui/parts";

export type Change = Schemas["Change"];
export type Report = Schemas["Report"];

export const DONE: Record<Change["impact"], string> = {
  replace: "replaced",
  delete: "deleted",
  unknown: "not known",
  update: "updated in place",
  create: "created",
  none: "not affected",
};
const HARM = {
  "data-loss": ["Data loss", "#b91c1c"],
  downtime: ["Downtime", "#92600a"],
  unknown: ["May disrupt", "#57534e"],
};

export function Harm({ disruption }: Pick<Change, "disruption">) {
  if (disruption === "none") return null;
  const [text, colour] = HARM[disruption];
  return (
    <Badge size="sm" color={colour} flex="none">
      {text}
    </Badge>
  );
}

function named(changes: Change[]) {
  // A nested stack only repeats what happens inside it.
  const parents = new Set(changes.map((own) => own.node.split("/").slice(0, -1).join("/")));
  const names = changes
    .filter((own) => !parents.has(own.node))
    .map((own) => `${own.node} (${DONE[own.impact]})`);
  return names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}

/** The whole change in a few words, the worst first. */
export function Summary({ report }: { report: Report }) {
  if (report.unknown)
    return <Alert color="yellow">The impact cannot be told. {report.unknown}</Alert>;
  const by = Map.groupBy(report.changes, (own) => own.disruption);
  const impacts = Map.groupBy(report.changes, (own) => own.impact as string);
  const counts = Object.entries(DONE).flatMap(([impact, word]) =>
    impacts.has(impact) ? `${impacts.get(impact)?.length} ${word}` : [],
  );
  const errors = report.new_problems.filter((own) => own.severity === "error").length;
  const [lost, down, unsure] = [by.get("data-loss"), by.get("downtime"), by.get("unknown")];
  const nothing = report.entries.length
    ? "No resource changes."
    : report.files.length
      ? "Only formatting, comments or unused files differ."
      : "No change.";
  return (
    <Alert
      color={lost || errors ? "red" : down || unsure ? "yellow" : "teal"}
      role="status"
      aria-label="Impact"
      p="sm"
    >
      {lost && (
        <div>
          <b>Data is lost: {named(lost)}.</b>
        </div>
      )}
      {down && <div>Downtime: {named(down)}.</div>}
      {unsure && <div>Cannot be known yet: {named(unsure)}.</div>}
      {errors > 0 && <div>It adds {counted(errors, "error")}.</div>}
      {counts.length ? `${counts.join(", ")}.` : nothing}
    </Alert>
  );
}
