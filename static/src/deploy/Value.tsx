import { NativeSelect, Textarea, TextInput } from "@mantine/core";
import type { Schemas } from "../api/client";

interface ValueProps {
  input: Schemas["Input"];
  value: string;
  error?: string;
  /** It has a saved value that cannot be shown. */
  kept: boolean;
  onChange(value: string): void;
}

export function Value({ input, value, error, kept, onChange }: ValueProps) {
  const listed = input.kind === "list" ? "Part the items with commas." : "";
  const shared = {
    // Labels such as "Flavor" repeat, and messages use the name.
    label: (
      <>
        {input.label} {input.label !== input.name && <span className="faint">{input.name}</span>}
      </>
    ),
    description:
      [input.help, listed, ...input.constraints.map((own) => `(${own})`)].join(" ").trim() ||
      undefined,
    withAsterisk: input.required && !kept,
    name: input.name,
    value,
    error,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const choices = input.kind === "boolean" ? ["true", "false"] : input.choices;
  if (input.hidden || kept)
    return (
      <TextInput
        {...shared}
        placeholder={kept ? "Saved. Leave it empty to keep it." : ""}
        type="password"
        autoComplete="new-password"
      />
    );
  if (choices.length)
    return (
      <NativeSelect
        {...shared}
        data={[
          { value: "", label: input.default && `Default: ${input.default}` },
          ...new Set(choices.filter(Boolean)),
        ]}
      />
    );
  if (input.kind === "map")
    return <Textarea {...shared} className="mono" autosize placeholder={input.default || "JSON"} />;
  return (
    <>
      <TextInput
        {...shared}
        placeholder={input.default}
        list={`offered-${input.name}`}
        autoComplete="off"
      />
      <datalist id={`offered-${input.name}`}>
        {input.suggestions.map((own) => (
          <option key={own} value={own} />
        ))}
      </datalist>
    </>
  );
}
