import { Divider, Group, Menu, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { counted, Hint } from "../../ui/parts";
import { CommandMenu } from "../CommandParts";
import { type CommandName, renameEntry } from "../commands";
import { ProblemRow } from "../Problems";
import { useEditor, useSession } from "../session";
import { DesignDetails } from "./DesignDetails";
import { Children, FormFile } from "./Field";
import { Choices, Facts, Related } from "./Related";
import { type FormField, useForm } from "./useForm";

const ACTIONS: CommandName[] = [
  "connect",
  "rename",
  "copy",
  "duplicate",
  "open",
  "extract",
  "inline",
  "scale",
  "apart",
  "together",
  "spread",
  "group",
  "policy",
  "defaults",
  "alignLeft",
  "alignTop",
  "fold",
  "link",
  "remove",
];

function Head({
  title,
  detail,
  children,
}: {
  title: string;
  detail: string;
  children?: ReactNode;
}) {
  return (
    <Group wrap="nowrap" align="start" gap={4}>
      <div className="grow">
        <Title order={2} size={16} style={{ overflowWrap: "anywhere" }}>
          {title}
        </Title>
        <Hint>{detail}</Hint>
      </div>
      {children}
    </Group>
  );
}

/** Greys out every control for someone who may only look. */
const Fields = ({ children }: { children: ReactNode }) => (
  <fieldset disabled={!useSession().editable} className="bare">
    <Stack gap="sm">{children}</Stack>
  </fieldset>
);

function Resource({ form }: { form: FormField }) {
  const picture = useEditor((state) => state.draft?.picture);
  const named = (name: string) => form.children?.find((own) => own.name.toLowerCase() === name);
  const [type, properties] = [named("type"), named("properties")];
  const plain = properties?.children ? properties : undefined;
  const problems = (picture?.diagnostics ?? []).filter(
    (own) => own.file === picture?.file && own.node === form.name && own.severity !== "info",
  );
  return (
    <>
      <Head title={form.name} detail={String(type?.value ?? "")}>
        <CommandMenu label="Actions" names={ACTIONS} />
      </Head>
      {form.help && <Text size="sm">{form.help}</Text>}
      {problems.length > 0 && (
        <div>
          {problems.map((own) => (
            <ProblemRow key={`${own.line}:${own.column}:${own.message}`} problem={own} brief />
          ))}
        </div>
      )}
      <Fields>
        <Choices form={form} />
        {plain && <Children field={plain} />}
        <Divider label={picture?.outline?.dialect === "tosca" ? "Node" : "Resource"} />
        <Children field={form} skip={plain ? [plain.name] : []} />
      </Fields>
      <Related form={form} />
    </>
  );
}

function Entry({ form }: { form: FormField }) {
  const session = useSession();
  const kind = form.entity;
  const detail = form.path[1] === "inputs" ? "input" : kind.replace("_", " ");
  const remove = async () =>
    (await session.run({ op: "delete", kind, names: [form.name] })) && session.inspect([]);
  return (
    <>
      <Head title={form.name} detail={detail}>
        {session.editable && !form.fixed && (
          <CommandMenu label="Actions" names={[]}>
            <Menu.Item onClick={() => renameEntry(session, kind, form.name)}>Rename</Menu.Item>
            <Menu.Item onClick={remove}>Delete</Menu.Item>
          </CommandMenu>
        )}
      </Head>
      {form.help && <Text size="sm">{form.help}</Text>}
      {form.fixed ? (
        <Facts form={form} />
      ) : (
        <Fields>
          <Children
            field={
              kind === "condition"
                ? { ...form, kind: "map", free: false, children: [{ ...form, mode: "expression" }] }
                : form
            }
          />
        </Fields>
      )}
      <Related form={form} />
    </>
  );
}

function Content() {
  const { form, file, identity, error } = useForm();
  const count = useEditor((state) => state.selected.size);
  const isTosca = useEditor((state) => state.outline?.dialect === "tosca");
  const isTemplate = useEditor((state) => state.template === file);
  if (count > 1) {
    return (
      <Head
        title={counted(count, isTosca ? "node" : "resource")}
        detail={`Copy, align or delete them, or ${isTosca ? "group them" : "extract them to a template"}.`}
      >
        <CommandMenu label="Actions" names={ACTIONS} />
      </Head>
    );
  }
  if (!form) return error && <Hint>{error.message}</Hint>;
  return (
    <FormFile value={file} key={identity}>
      {form.path.length === 0 ? (
        <Fields>
          {isTemplate && (
            <>
              <Head title="Design" detail="Select a node to edit it." />
              <DesignDetails />
              <Divider />
            </>
          )}
          <Head
            title={isTemplate ? "Template" : isTosca ? "Settings" : "Environment"}
            detail={file}
          />
          <Children field={form} />
        </Fields>
      ) : form.entity === "resource" ? (
        <Resource form={form} />
      ) : (
        <Entry form={form} />
      )}
    </FormFile>
  );
}

export const Panel = () => (
  <aside className="column panel" aria-label="Properties">
    <Stack className="scroll" p="sm" gap="sm" tabIndex={0}>
      <Content />
    </Stack>
  </aside>
);
