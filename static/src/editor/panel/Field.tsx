import { Button, Group, Menu, NativeSelect, Stack, Tooltip, UnstyledButton } from "@mantine/core";
import { ChevronDown, Plus, RefreshCw } from "lucide-react";
import { createContext, type ReactNode, useContext, useMemo, useRef, useState } from "react";
import type { Operation } from "../../api/client";
import { ask } from "../../ui/dialogs";
import { Hint } from "../../ui/parts";
import { useSession } from "../session";
import { Attribute, Expression, type InputProps, Literal, Parameter, Reference } from "./inputs";
import type { FormField } from "./useForm";

export const FormFile = createContext("");

const MODES: Record<string, [string, (props: InputProps) => ReactNode]> = {
  literal: ["Value", Literal],
  parameter: ["Parameter", Parameter],
  reference: ["Reference", Reference],
  attribute: ["Attribute", Attribute],
  expression: ["Expression", Expression],
};
const UPDATES: Record<string, string> = {
  replace: "A change replaces the resource",
  forbidden: "Heat refuses to change this once it is deployed",
};

const isContainer = (field: FormField) => field.kind === "map" || field.kind === "list";
const labelOf = ({ label, path }: FormField) =>
  label || path.slice(path[2] === "properties" ? 3 : path.length > 2 ? 2 : 0).join(".");

function useWrite() {
  const [session, file] = [useSession(), useContext(FormFile)];
  return async (path: FormField["path"], value: Partial<Operation> | null) =>
    (await session.run({ op: value ? "set" : "unset", file, path, ...value })) !== null;
}

const PLACE = ["path", "line", "end_line"];

/** Each reply holds the whole form anew. A field that has only moved is not drawn again. */
function Field({ field }: { field: FormField }) {
  const latest = useRef(field);
  latest.current = field;
  const look = isContainer(field)
    ? field
    : JSON.stringify(field, (key, own) =>
        PLACE.includes(key) && own === field[key as "path"] ? undefined : own,
      );
  // biome-ignore lint/correctness/useExhaustiveDependencies: `look` stands for the field
  return useMemo(
    () => <Drawn field={field} where={() => latest.current.path} />,
    [look, labelOf(field)],
  );
}

function Drawn({ field, where }: { field: FormField; where(): FormField["path"] }) {
  const session = useSession();
  const write = useWrite();
  const isTosca = session.state.outline?.dialect === "tosca";
  const [wanted, setWanted] = useState("");
  const mode =
    wanted ||
    (field.mode !== "unset" ? field.mode : field.refers_to.length ? "reference" : "literal");
  const named = (title: string) => (isTosca && title === "Parameter" ? "Input" : title);
  const [title, Input] = MODES[mode] ?? ["", Literal];
  const [modeName, extracting] = [
    named(title),
    `Extract to ${isTosca ? "an input" : "a parameter"}`,
  ];
  const [label, inList] = [labelOf(field), typeof field.path.at(-1) === "number"];
  const commit = async (value: Partial<Operation> | null) => {
    const done = await write(where(), value);
    if (done && mode === "expression") setWanted("");
    return done;
  };
  const extract = async () => {
    const name = await ask({
      title: extracting,
      label: "Name",
      action: "Extract",
      initial: `${where()[isTosca ? 2 : 1]}_${field.name}`,
    });
    if (name) await session.run({ op: "extract_parameter", path: where(), name });
  };
  return (
    <div>
      <Group gap={5} wrap="nowrap" mb={2}>
        <span className="clip" style={{ fontSize: 12.5, fontWeight: 600 }}>
          {inList ? `Item ${Number(field.name) + 1}` : field.name}
          {field.required && (
            <span className="error" title="Required">
              {" "}
              *
            </span>
          )}
        </span>
        {UPDATES[field.update] && (
          <Tooltip label={UPDATES[field.update]}>
            <RefreshCw
              size={11}
              className="warning"
              role="img"
              aria-label={UPDATES[field.update]}
              aria-hidden={false}
            />
          </Tooltip>
        )}
        <span className="grow" />
        <Menu position="bottom-end" shadow="md">
          <Menu.Target>
            <UnstyledButton
              className="faint"
              fz={11}
              flex="none"
              aria-label={`${modeName}. Options for ${label}`}
            >
              {modeName} <ChevronDown size={10} />
            </UnstyledButton>
          </Menu.Target>
          <Menu.Dropdown>
            {Object.entries(MODES)
              .filter(([name]) => field.calls || name === "literal" || name === "expression")
              .filter(([name]) => !(isTosca && name === "reference"))
              .map(([name, [title]]) => (
                <Menu.Item key={name} onClick={() => setWanted(name)}>
                  {named(title)}
                </Menu.Item>
              ))}
            {field.mode !== "unset" && <Menu.Divider />}
            {field.calls && field.mode === "literal" && (
              <Menu.Item onClick={extract}>{extracting}</Menu.Item>
            )}
            {field.mode !== "unset" && <Menu.Item onClick={() => commit(null)}>Remove</Menu.Item>}
          </Menu.Dropdown>
        </Menu>
      </Group>
      {mode === "literal" && isContainer(field) ? (
        <div className="nested">
          <Children field={field} />
        </div>
      ) : (
        <fieldset disabled={field.fixed} className="bare">
          <Input field={field} label={label} write={commit} where={where} />
        </fieldset>
      )}
      {(field.help || field.origin || field.constraints.length > 0) && (
        <Hint>
          <b>{field.origin}</b> {field.help}{" "}
          {field.constraints.map((own) => `Must be ${own}.`).join(" ")}
        </Hint>
      )}
    </div>
  );
}

/** What is set or usual is shown. The rest waits in a list. */
export function Children({ field, skip = [] }: { field: FormField; skip?: string[] }) {
  const write = useWrite();
  const [added, setAdded] = useState<string[]>([]);
  const all = (field.children ?? []).filter((own) => !skip.includes(own.name));
  const isShown = (own: FormField) =>
    own.mode !== "unset" || own.required || own.usual || added.includes(own.name);
  const rest = all.filter((own) => !isShown(own));
  const label = labelOf(field) || field.name || "the file";
  const add = async () => {
    if (field.kind === "list") return write([...field.path, all.length], { value: field.blank });
    if (!field.free) return write(field.path, { value: {} });
    const key = await ask({ title: `Add to ${field.name}`, label: "Key", action: "Add" });
    if (key && !all.some((own) => own.name === key))
      await write([...field.path, key], { value: field.blank ?? "" });
  };
  return (
    <Stack gap={10}>
      {all.filter(isShown).map((own) => (
        <Field key={own.name} field={own} />
      ))}
      {rest.length > 0 && (
        <NativeSelect
          size="xs"
          variant="filled"
          aria-label={`More fields of ${label}`}
          value=""
          data={[
            { value: "", label: `Set another field (${rest.length})…` },
            ...rest.map((own) => own.name).sort(),
          ]}
          onChange={({ target }) => setAdded([...added, target.value])}
        />
      )}
      {(field.kind === "list" || field.free || !field.children) && (
        <Button
          size="compact-xs"
          variant="subtle"
          w="fit-content"
          leftSection={<Plus size={12} />}
          aria-label={`Add to ${label}`}
          onClick={add}
        >
          Add
        </Button>
      )}
    </Stack>
  );
}
