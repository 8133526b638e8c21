import { Anchor, Stack, Table, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, call } from "../api/client";
import { StateBadge, when } from "../ui/parts";
import { useFrameProject } from "./Frame";
import { PAGE, Pager } from "./Pager";

export function Deployments() {
  const [page, setPage] = useState(1);
  const query = { project: useFrameProject().id, limit: PAGE, offset: (page - 1) * PAGE };
  const { data } = useQuery({
    queryKey: ["deployments", query],
    queryFn: () => call(api.GET("/api/v1/deployments/", { params: { query } })),
    refetchInterval: 5000,
  });
  return (
    <Stack>
      <Title order={1} size="h2">
        Deployments
      </Title>
      {data?.count === 0 && (
        <Text c="dimmed">
          Nothing yet. Open a design and press Deploy. Rehearsal needs no cloud.
        </Text>
      )}
      <Table highlightOnHover>
        <Table.Tbody>
          {data?.results.map((own) => (
            <Table.Tr key={own.id}>
              <Table.Td>
                <Anchor component={Link} to={`/deployments/${own.id}`} fw={600}>
                  {own.name}
                </Anchor>
              </Table.Td>
              <Table.Td>
                <StateBadge state={own.state} />{" "}
                {own.drift.length > 0 && !/deleted|detached/.test(own.state) && (
                  <span className="warning">drifted</span>
                )}
              </Table.Td>
              <Table.Td>
                {own.design_name}, version {own.version_number}
              </Table.Td>
              <Table.Td>{own.target_name}</Table.Td>
              <Table.Td className="faint">{when(own.created)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Pager count={data?.count} page={page} onChange={setPage} />
    </Stack>
  );
}
