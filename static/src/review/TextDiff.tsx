import { Text } from "@mantine/core";
import type { Report } from "./impact";
import { CommentButton } from "./places";

const SIGNS = { added: "+", removed: "−", same: "", gap: "⋯" };

export function TextDiff({ files }: Pick<Report, "files">) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="scroll" aria-label="Text" tabIndex={0}>
      {files.length === 0 && (
        <Text p="md" c="dimmed">
          No file differs.
        </Text>
      )}
      {files.map((file) => (
        <div key={file.path}>
          <div className="strip">
            <b>{file.path}</b>{" "}
            <span className="faint">
              {file.change}. {file.note}
            </span>
          </div>
          {file.rows.map((row, at) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the rows never move
            <div key={at} className="line commentable" data-kind={row.kind}>
              <span>{row.old || ""}</span>
              <span>{row.new || ""}</span>
              <span>
                {row.new > 0 && <CommentButton at={{ file: file.path, line: row.new }} />}
              </span>
              <span>{SIGNS[row.kind]}</span>
              <code>{row.text}</code>
            </div>
          ))}
        </div>
      ))}
    </section>
  );
}
