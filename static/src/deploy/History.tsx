import { Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../api/client";
import { PAGE, Pager } from "../pages/Pager";
import { Hint, StateBadge, when } from "../ui/parts";
import type { Detail } from "./Report";

export function useRuns(deployment: Detail, { page = 1, enabled = true }) {
  const query = { deployment: deployment.id, limit: PAGE, offset: (page - 1) * PAGE };
  return useQuery({
    queryKey: ["runs", query, deployment.run.id, deployment.run.status],
    queryFn: () => call(api.GET("/api/v1/runs/", { params: { query } })),
    enabled,
  }).data;
}

export function History({ deployment, onShow }: { deployment: Detail; onShow(run: number): void }) {
  const [page, setPage] = useState(1);
  const data = useRuns(deployment, { page });
  return (
    <section aria-label="History">
      {data?.results.map((own) => (
        <Group key={own.id} mb="sm" gap={6} wrap="nowrap">
          <div className="grow">
            <Text size="sm" tt="capitalize">
              {own.action}, version {own.version_number}
            </Text>
            <Hint>
              {own.user}, {when(own.created)}
            </Hint>
          </div>
          <StateBadge state={own.status} of="run" />
          <Button
            size="compact-xs"
            variant="default"
            flex="none"
            aria-label={`Show the ${own.action} with version ${own.version_number}`}
            onClick={() => onShow(own.id)}
          >
            Show
          </Button>
        </Group>
      ))}
      <Pager count={data?.count} page={page} onChange={setPage} />
    </section>
  );
}
