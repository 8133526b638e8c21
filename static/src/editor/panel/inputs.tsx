import { Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { useShallow } from "zustand/shallow";
import { api, call, type Operation } from "../../api/client";
import { useEditor, useSession } from "../session";
import type { FormField } from "./useForm";

export interface InputProps {
  field: FormField;
  label: string;
  /** Its path now, which a rename may have changed since it was drawn. */
  where(): FormField["path"];
  /** Null takes the value out. */
  write(value: Partial<Operation> | null): Promise<boolean>;
}

/** A longer list is filled when someone reaches for it, since a form may hold many. */
const LONG_LIST = 50;

interface DraftedProps {
  value: string;
  label: string;
  commit(text: string): Promise<unknown>;
  lines?: boolean;
  prose?: boolean;
  placeholder?: string;
  suggestions?: string[];
}

/** Keeps what is typed until it is accepted, so that a refusal loses nothing. */
export function Drafted({
  value,
  label,
  commit,
  lines,
  prose,
  placeholder,
  suggestions = [],
}: DraftedProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const [reached, setReached] = useState(false);
  const list = useId();
  const finish = async () => {
    if (typed !== null && (typed === value || (await commit(typed)))) setTyped(null);
  };
  const shared = {
    size: "xs" as const,
    value: typed ?? value,
    "aria-label": label,
    placeholder,
    spellCheck: false,
    onChange: (event: { target: { value: string } }) => setTyped(event.target.value),
    onBlur: finish,
  };
  if (lines) {
    // CSS sizes it where it can. Measuring it here would lay out the whole page on each edit.
    const rows = Math.min(14, shared.value.split("\n").length + 1);
    return <Textarea {...shared} className={prose ? "fitted" : "fitted mono"} rows={rows} />;
  }
  return (
    <>
      <TextInput
        {...shared}
        list={list}
        autoComplete="off"
        onFocus={() => setReached(true)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
      <datalist id={list}>
        {(reached || suggestions.length <= LONG_LIST ? suggestions : []).map((own) => (
          <option key={own} value={own} />
        ))}
      </datalist>
    </>
  );
}

const LONG_TEXT = ["user_data", "config", "description", "public_key"];

export function Literal({ field, label, write }: InputProps) {
  const shown = field.mode === "literal" && field.value !== null ? String(field.value) : "";
  const choices = field.kind === "boolean" ? [true, false] : field.choices;
  const fallback =
    field.default === null
      ? ""
      : typeof field.default === "string"
        ? field.default
        : JSON.stringify(field.default);
  if (choices.length) {
    const data = [...new Set([...choices.map(String), shown].filter(Boolean))];
    return (
      <NativeSelect
        size="xs"
        aria-label={label}
        value={shown}
        data={[{ value: "", label: fallback ? `Default: ${fallback}` : "Not set" }, ...data]}
        onChange={({ target }) =>
          write(
            target.value ? { value: choices.find((own) => String(own) === target.value) } : null,
          )
        }
      />
    );
  }
  // Text stays text. Anything else is read as YAML, so that 5 is a number.
  const asText =
    field.kind === "string" || (typeof field.value === "string" && /^["'|>]/.test(field.text));
  const commit = (text: string) =>
    write(text === "" ? null : asText ? { value: text } : { yaml: text });
  const lines = shown.includes("\n") || LONG_TEXT.includes(field.name);
  return (
    <Drafted
      {...{ label, commit, lines }}
      prose={field.name === "description"}
      value={shown}
      placeholder={fallback}
      suggestions={field.suggestions}
    />
  );
}

export function Expression({ field, label, write }: InputProps) {
  const commit = (yaml: string) => write(yaml.trim() ? { yaml } : null);
  return <Drafted value={field.text} label={label} commit={commit} placeholder="YAML" lines />;
}

function Pick(props: {
  label: string;
  value: string;
  names: string[];
  onPick(name: string): void;
}) {
  const [reached, setReached] = useState(false);
  const names = reached || props.names.length <= LONG_LIST ? props.names : [];
  const data = [...new Set([props.value, ...names])].map((value) => ({
    value,
    label: value || "Choose…",
  }));
  return (
    <NativeSelect
      size="xs"
      className="grow"
      aria-label={props.label}
      value={props.value}
      data={data}
      onChange={({ target }) => props.onPick(target.value)}
      onPointerDown={() => setReached(true)}
      onFocus={() => setReached(true)}
      onBlur={() => setReached(false)}
    />
  );
}

function useResourceNames(path: FormField["path"], wanted = true) {
  const graph = useEditor((state) => (wanted ? state.graph : null));
  return [...(graph?.boxes.values() ?? [])]
    .map((box) => box.node.name)
    .filter((name) => name !== path[1] || path.length < 4);
}

export function Parameter({ field, label, write }: InputProps) {
  const names = useEditor(useShallow((state) => state.outline?.parameters ?? []));
  const value = field.mode === "parameter" ? String(field.value) : "";
  return (
    <Pick label={label} value={value} names={names} onPick={(parameter) => write({ parameter })} />
  );
}

export function Reference({ field, label, where, write }: InputProps) {
  const names = useResourceNames(where(), field.refers_to.length === 0);
  const value = field.mode === "reference" ? String(field.value) : "";
  return (
    <Pick
      label={label}
      value={value}
      names={field.refers_to.length ? field.refers_to : names}
      onPick={(reference) => write({ reference })}
    />
  );
}

export function Attribute({ field, label, where, write }: InputProps) {
  const session = useSession();
  const [saved = "", attribute = ""] = field.mode === "attribute" ? (field.value as string[]) : [];
  const [picked, setPicked] = useState("");
  const resource = picked || saved;
  const { data } = useQuery({
    queryKey: ["attributes", session.design.id, session.sync.revision, resource],
    queryFn: () =>
      call(api.GET("/api/v1/drafts/{id}/attributes/", session.about({ names: [resource] }))),
    enabled: resource !== "",
  });
  return (
    <Group gap={4} wrap="nowrap">
      <Pick
        label={`${label}: resource`}
        value={resource}
        names={useResourceNames(where())}
        onPick={setPicked}
      />
      <Pick
        label={`${label}: attribute`}
        value={resource === saved ? attribute : ""}
        names={data?.names ?? []}
        onPick={(name) => write({ attribute: [resource, name] })}
      />
    </Group>
  );
}
