import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, byId, call } from "../api/client";
import { useAction } from "../api/queries";
import { Hint, Waiting } from "../ui/parts";
import { withSecrets } from "../ui/secrets";

export function ImportStack({ target }: { target: number }) {
  const [opened, setOpened] = useState(false);
  const navigate = useNavigate();
  const { data, error } = useQuery({
    queryKey: ["stacks", target],
    queryFn: () => call(api.GET("/api/v1/targets/{id}/stacks/", byId(target))),
    enabled: opened,
  });
  const adopt = useAction(
    (stack_id: string) =>
      withSecrets((handling) =>
        call(
          api.POST("/api/v1/targets/{id}/stacks/", {
            ...byId(target),
            body: { stack_id, ...handling },
          }),
        ),
      ),
    { onSuccess: (made) => made && navigate(`/deployments/${made.id}`) },
  );
  return (
    <>
      <Button size="xs" variant="default" onClick={() => setOpened(true)}>
        Import a stack
      </Button>
      <Modal title="Import a running stack" opened={opened} onClose={() => setOpened(false)}>
        <Stack gap="xs">
          <Hint>It becomes a design and a deployment. The stack itself is only read.</Hint>
          {!data && <Waiting error={error} />}
          {data?.length === 0 && (
            <Text size="sm">There is no stack here that Hotplate does not already manage.</Text>
          )}
          {data?.map((own) => (
            <Group key={own.id} wrap="nowrap">
              <Text size="sm" className="grow">
                {own.name} <span className="faint">{own.status}</span>
              </Text>
              <Button
                size="compact-xs"
                aria-label={`Import ${own.name}`}
                disabled={adopt.isPending}
                onClick={() => adopt.mutate(own.id)}
              >
                Import
              </Button>
            </Group>
          ))}
        </Stack>
      </Modal>
    </>
  );
}
