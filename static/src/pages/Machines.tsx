import { Button, Code, Group, Stack, Text, TextInput } from "@mantine/core";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { api, byId, call, type Schemas } from "../api/client";
import { useAction } from "../api/queries";
import { Failure, Hint, IconButton } from "../ui/parts";

type Machine = Schemas["Machine"];
const COLUMNS: [keyof Machine, string, number][] = [
  ["name", "Name", 100],
  ["host", "Address", 140],
  ["port", "Port", 64],
  ["user", "User", 90],
  ["host_key", "Host key", 220],
  ["node", "Only for node", 110],
];
const BLANK: Machine = { name: "", host: "", port: 22, user: "", host_key: "", node: "" };

export function MachinesForm(props: {
  project: number;
  target?: Schemas["Target"];
  onDone(): void;
}) {
  const { project, target } = props;
  const [name, setName] = useState(target?.name ?? "");
  const [rows, setRows] = useState(() =>
    (target?.machines ?? [BLANK]).map((own, id) => ({ id, ...own })),
  );
  const save = useAction(
    () => {
      const body = { name, project, kind: "ssh" as const, machines: rows };
      return call(
        target
          ? api.PATCH("/api/v1/targets/{id}/", { ...byId(target.id), body })
          : api.POST("/api/v1/targets/", { body }),
      );
    },
    { quiet: true, onSuccess: props.onDone },
  );
  const add = () => setRows([...rows, { ...BLANK, id: (rows.at(-1)?.id ?? 0) + 1 }]);
  return (
    <form action={() => save.mutate(undefined)}>
      <Stack gap="xs">
        <TextInput
          label="Name of the target"
          required
          data-autofocus
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        {rows.map((row, at) => (
          <Group key={row.id} gap={6} wrap="nowrap" align="end">
            {COLUMNS.map(([key, label, width]) => (
              <TextInput
                key={key}
                size="xs"
                w={width}
                label={at === 0 ? label : undefined}
                aria-label={`${label} of machine ${at + 1}`}
                required={key !== "node"}
                value={row[key] ?? ""}
                onChange={({ target }) => setRows(rows.with(at, { ...row, [key]: target.value }))}
              />
            ))}
            <IconButton
              icon={Trash2}
              label={`Remove machine ${at + 1}`}
              onClick={() => setRows(rows.toSpliced(at, 1))}
            />
          </Group>
        ))}
        <Button size="compact-xs" variant="subtle" w="fit-content" onClick={add}>
          Add a machine
        </Button>
        <Hint>
          A host key is the line in the machine's /etc/ssh/ssh_host_ed25519_key.pub. A machine that
          answers with another key is sent nothing.
        </Hint>
        <Failure error={save.error} />
        <Button type="submit" loading={save.isPending}>
          Save
        </Button>
      </Stack>
    </form>
  );
}

export const PublicKey = ({ target }: { target: Schemas["Target"] }) => (
  <>
    <Hint>{target.machines?.map((own) => own.name).join(" · ")}</Hint>
    <Text size="sm" mt="xs">
      Add this line to each user's authorized_keys, then test.
    </Text>
    <Code block tabIndex={0}>
      {target.public_key}
    </Code>
  </>
);
