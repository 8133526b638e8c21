import { Button, Modal, Stack, Switch, Textarea } from "@mantine/core";
import { useState } from "react";
import { api, byId, call, type Schemas } from "../api/client";
import { useAction } from "../api/queries";
import { Failure } from "../ui/parts";

function Form({ target, onDone }: { target: Schemas["Target"]; onDone(): void }) {
  const isCloud = target.kind === "openstack";
  const [inventory, setInventory] = useState(target.inventory || (isCloud ? "" : target.sample));
  const [pins, setPins] = useState(target.pins_hosts);
  const body = { inventory, pins_hosts: pins };
  const save = useAction(
    () => call(api.PATCH("/api/v1/targets/{id}/", { ...byId(target.id), body })),
    { quiet: true, onSuccess: onDone },
  );
  return (
    <Stack gap="xs">
      <Textarea
        label="Hosts and flavors, in YAML"
        description={`Leave it empty to ${isCloud ? "ask the cloud at each run" : "use the sample"}.`}
        placeholder={target.sample}
        rows={18}
        styles={{ input: { fontFamily: "monospace", fontSize: 12 } }}
        value={inventory}
        onChange={(event) => setInventory(event.target.value)}
      />
      {isCloud && (
        <Switch
          label="Pin servers to hosts"
          description="It needs an administrator's credentials, and Nova then skips its filters."
          checked={pins}
          onChange={(event) => setPins(event.target.checked)}
        />
      )}
      <Failure error={save.error} />
      <Button loading={save.isPending} onClick={() => save.mutate(undefined)}>
        Save
      </Button>
    </Stack>
  );
}

export function Inventory({ target }: { target: Schemas["Target"] }) {
  const [opened, setOpened] = useState(false);
  const close = () => setOpened(false);
  return (
    <>
      <Button size="xs" variant="default" mt="xs" w="fit-content" onClick={() => setOpened(true)}>
        Inventory
      </Button>
      <Modal title={`Inventory of ${target.name}`} size="xl" opened={opened} onClose={close}>
        <Form target={target} onDone={close} />
      </Modal>
    </>
  );
}
