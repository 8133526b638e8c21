import {
  Alert,
  Button,
  Card,
  Group,
  Modal,
  NativeSelect,
  Stack,
  Switch,
  Text,
  Textarea,
  TextInput,
  Title,
} from "@mantine/core";
import { useState } from "react";
import { api, byId, call, type Schemas } from "../api/client";
import { useAction, useMay, useTargets } from "../api/queries";
import { ImportStack } from "../deploy/ImportStack";
import { confirm } from "../ui/dialogs";
import { Failure, Hint, when } from "../ui/parts";
import { useFrameProject } from "./Frame";
import { Inventory } from "./Inventory";
import { MachinesForm, PublicKey } from "./Machines";

type Target = Schemas["Target"];
const testTarget = (id: number) => call(api.POST("/api/v1/targets/{id}/test/", byId(id)));

function Form({ project, target, onDone }: { project: number; target?: Target; onDone(): void }) {
  const save = useAction(
    async (form: FormData) => {
      const body = { ...(Object.fromEntries(form) as { name: string }), project };
      const saved = await call(
        target
          ? api.PATCH("/api/v1/targets/{id}/", { ...byId(target.id), body })
          : api.POST("/api/v1/targets/", { body }),
      );
      await testTarget(saved.id);
    },
    { quiet: true, onSuccess: onDone },
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack gap="sm">
        <TextInput name="name" label="Name" defaultValue={target?.name} required data-autofocus />
        <Textarea
          name="clouds_yaml"
          label="clouds.yaml"
          description={
            target
              ? "Leave this empty to keep the stored credentials."
              : "With its password. It is stored encrypted, and never shown again."
          }
          className="mono"
          rows={10}
          required={!target}
          spellCheck={false}
          autoComplete="off"
        />
        <Group grow>
          <TextInput name="cloud" label="Entry" placeholder="If there are several" />
          <TextInput
            name="region"
            label="Region"
            placeholder="From the file"
            defaultValue={target?.region}
          />
          <NativeSelect
            name="interface"
            label="Interface"
            defaultValue={target?.interface}
            data={[{ value: "", label: "From the file" }, "public", "internal", "admin"]}
          />
        </Group>
        <Textarea
          name="ca_bundle"
          label="CA bundle"
          description="In PEM format, if the cloud has its own certificate authority."
          className="mono"
          rows={2}
          defaultValue={target?.ca_bundle}
        />
        <Hint>The test creates an empty stack and deletes it again.</Hint>
        <Failure error={save.error} />
        <Button type="submit" loading={save.isPending}>
          Save and test
        </Button>
      </Stack>
    </form>
  );
}

function Cloud({ target, onEdit }: { target: Target; onEdit(): void }) {
  const [editor, deployer, admin] = [
    useMay("editor", target.project),
    useMay("deployer", target.project),
    useMay("admin", target.project),
  ];
  const test = useAction(() => testTarget(target.id));
  const refresh = useAction(() => call(api.POST("/api/v1/targets/{id}/refresh/", byId(target.id))));
  const remove = useAction(() => call(api.DELETE("/api/v1/targets/{id}/", byId(target.id))));
  const isCloud = target.kind === "openstack";
  const button = { size: "xs", variant: "default" } as const;
  return (
    <>
      {isCloud ? (
        <Hint>
          {[target.auth_url, target.region, target.interface].filter(Boolean).join(" · ")}
        </Hint>
      ) : (
        <PublicKey target={target} />
      )}
      {target.problem ? (
        <Alert color="red" my="xs">
          {target.problem}
        </Alert>
      ) : (
        <Text size="sm" my="xs">
          {target.checked && !isCloud
            ? `Every machine answered, ${when(target.checked)}.`
            : target.checked
              ? `Stacks can be created. Flavors, images and quotas are as of ${when(target.checked)}.`
              : "Not tested yet."}
        </Text>
      )}
      <Group gap="xs">
        {deployer && (
          <Button {...button} loading={test.isPending} onClick={() => test.mutate(undefined)}>
            Test
          </Button>
        )}
        {deployer && isCloud && <ImportStack target={target.id} />}
        {editor && isCloud && (
          <Button {...button} loading={refresh.isPending} onClick={() => refresh.mutate(undefined)}>
            Refresh
          </Button>
        )}
        {admin && (
          <Button {...button} onClick={onEdit}>
            Edit
          </Button>
        )}
        {admin && (
          <Button
            {...button}
            onClick={async () =>
              (await confirm(
                `${target.name} is removed, with its credentials and the history of its deployments.`,
                "Remove",
              )) && remove.mutate(undefined)
            }
          >
            Remove
          </Button>
        )}
      </Group>
    </>
  );
}

function Protection({ target }: { target: Target }) {
  const admin = useMay("admin", target.project);
  const protect = useAction((own: boolean) =>
    call(api.PATCH("/api/v1/targets/{id}/", { ...byId(target.id), body: { protected: own } })),
  );
  return (
    <Switch
      mt="sm"
      label="Protected: it takes only an approved version with approved values"
      disabled={!admin}
      checked={target.protected}
      onChange={(event) => protect.mutate(event.target.checked)}
    />
  );
}

export function Targets() {
  const project = useFrameProject().id;
  const admin = useMay("admin", project);
  const [editing, setEditing] = useState<Target | "openstack" | "ssh" | null>(null);
  const [kind, target] =
    typeof editing === "string" ? [editing] : [editing?.kind, editing ?? undefined];
  const Fields = kind === "ssh" ? MachinesForm : Form;
  return (
    <Stack>
      <Group justify="space-between">
        <Title order={1} size="h2">
          Targets
        </Title>
        {admin && (
          <Group gap="xs">
            <Button variant="default" onClick={() => setEditing("ssh")}>
              Add machines
            </Button>
            <Button onClick={() => setEditing("openstack")}>Add a cloud</Button>
          </Group>
        )}
      </Group>
      {useTargets(project).map((target) => (
        <Card key={target.id} withBorder>
          <Title order={2} size="h4">
            {target.name}
          </Title>
          {target.kind !== "rehearsal" ? (
            <Cloud target={target} onEdit={() => setEditing(target)} />
          ) : (
            <Text size="sm">
              Checks the values and walks the order of creation, with no cloud. It creates nothing.
            </Text>
          )}
          {admin && target.kind !== "ssh" && <Inventory target={target} />}
          <Protection target={target} />
        </Card>
      ))}
      <Modal
        title={kind === "ssh" ? "Machines over SSH" : "OpenStack cloud"}
        opened={editing !== null}
        onClose={() => setEditing(null)}
        closeOnClickOutside={false}
        size={kind === "ssh" ? 840 : "lg"}
      >
        {editing && <Fields project={project} target={target} onDone={() => setEditing(null)} />}
      </Modal>
    </Stack>
  );
}
