import { Button, Checkbox } from "@mantine/core";
import { CircleCheck, CircleX, Info, TriangleAlert } from "lucide-react";
import type { Diagnostic } from "../api/client";
import { counted } from "../ui/parts";
import { useEditor, useSession } from "./session";

const ICONS = { error: CircleX, warning: TriangleAlert, info: Info };
const MOST_ROWS = 200;

export function ProblemRow({ problem, brief }: { problem: Diagnostic; brief?: boolean }) {
  const session = useSession();
  const Icon = ICONS[problem.severity];
  const place = ({ file, line }: { file: string; line: number }) =>
    `${file.split("/").at(-1)}:${line}`;
  return (
    <div
      style={{
        display: brief ? "block" : "flex",
        alignItems: "center",
        paddingRight: brief ? 0 : 8,
      }}
    >
      <button
        type="button"
        className="row"
        style={brief ? { padding: "4px 0" } : undefined}
        onClick={() => session.goTo(problem.file, problem.line, problem.column)}
      >
        <Icon
          size={14}
          className={problem.severity}
          role="img"
          aria-label={problem.severity}
          aria-hidden={false}
        />
        <span className="grow">{problem.message}</span>
        {!brief && (
          <span className="faint">
            {problem.rule} · {place(problem)}
          </span>
        )}
      </button>
      {!brief &&
        problem.related.slice(0, 1).map((other) => (
          <Button
            key={other.line}
            size="compact-xs"
            variant="subtle"
            flex="none"
            title={other.message}
            onClick={() => session.goTo(other.file, other.line, other.column)}
          >
            See {place(other)}
          </Button>
        ))}
      {problem.fix && session.editable && (
        <Button
          size="compact-xs"
          variant="default"
          flex="none"
          onClick={() => session.fix(problem)}
        >
          {problem.fix.title}
        </Button>
      )}
    </div>
  );
}

export function Problems() {
  const picture = useEditor((state) => state.draft?.picture);
  const [session, notes] = [useSession(), useEditor((state) => state.notes)];
  const { error = 0, warning = 0, info = 0 } = picture?.counts ?? {};
  const shown = (picture?.diagnostics ?? [])
    .filter((own) => notes || own.severity !== "info")
    .slice(0, MOST_ROWS);
  return (
    <section className="column problems" aria-label="Problems">
      <div className="strip" style={shown.length ? undefined : { border: 0 }}>
        {error + warning === 0 && <CircleCheck size={14} color="#16a34a" />}
        <b role="status">
          {error + warning
            ? `${counted(error, "error")}, ${counted(warning, "warning")}`
            : "No problems"}
        </b>
        {shown.length === MOST_ROWS && (
          <span className="faint">The first {MOST_ROWS} are listed.</span>
        )}
        <span className="grow" />
        {info > 0 && (
          <Checkbox
            size="xs"
            label={`Show ${counted(info, "note")}`}
            checked={notes}
            onChange={() => session.set({ notes: !notes })}
          />
        )}
      </div>
      <div className="scroll">
        {shown.map((own) => (
          <ProblemRow
            key={`${own.file}:${own.line}:${own.column}:${own.rule}:${own.message}`}
            problem={own}
          />
        ))}
      </div>
    </section>
  );
}
