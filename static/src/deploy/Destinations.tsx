import { Button, Divider, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import { Waiting } from "../ui/parts";
import { type Launch, LaunchForm } from "./LaunchForm";

/** Where a version can go: each deployment of its design with one click, or a new one. */
export function Destinations({
  design,
  launch,
  except,
  onDone,
}: {
  design: number;
  launch: Launch;
  except?: number;
  onDone?(): void;
}) {
  const [picked, setPicked] = useState<Launch | null>(null);
  const { data, error } = useQuery({
    queryKey: ["deployments", { design }],
    queryFn: () => call(api.GET("/api/v1/deployments/", { params: { query: { design } } })),
  });
  if (!data) return <Waiting error={error} />;
  if (picked) return <LaunchForm key="picked" launch={picked} onDone={onDone} />;
  const existing = data.results.filter(
    (own) => own.id !== except && !/deleted|detached/.test(own.state),
  );
  return (
    <Stack gap="sm">
      {existing.map((deployment) => (
        <Group key={deployment.id} gap="xs" wrap="nowrap">
          <Text size="sm" className="grow">
            <b>{deployment.name}</b> on {deployment.target_name}{" "}
            <span className="faint">has version {deployment.version_number}</span>
          </Text>
          <Button
            size="xs"
            variant="default"
            aria-label={`Change the values of ${deployment.name}`}
            onClick={() => setPicked({ ...launch, deployment })}
          >
            Values…
          </Button>
          <Button
            size="xs"
            aria-label={`Update ${deployment.name}`}
            onClick={() => setPicked({ ...launch, deployment, atOnce: true })}
          >
            Update
          </Button>
        </Group>
      ))}
      {existing.length > 0 && <Divider label="Or a new deployment" />}
      <LaunchForm launch={launch} onDone={onDone} />
    </Stack>
  );
}
