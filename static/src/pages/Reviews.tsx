import { Anchor, Card, Group, SegmentedControl, Stack, Table, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, byId, call, type Schemas } from "../api/client";
import { useAction, useInbox } from "../api/queries";
import { Hint, IconButton, StateBadge, when } from "../ui/parts";
import { useFrameProject } from "./Frame";
import { PAGE, Pager } from "./Pager";

const Requests = ({ rows = [] }: { rows?: Schemas["RequestRow"][] }) => (
  <Table highlightOnHover>
    <Table.Tbody>
      {rows.map((own) => (
        <Table.Tr key={own.id}>
          <Table.Td>
            <Anchor component={Link} to={`/reviews/${own.id}`} fw={600}>
              #{own.id} {own.title}
            </Anchor>
          </Table.Td>
          <Table.Td>
            <StateBadge state={own.state} />
          </Table.Td>
          <Table.Td>{own.design_name}</Table.Td>
          <Table.Td className="faint">
            {own.author} · {when(own.updated)}
          </Table.Td>
        </Table.Tr>
      ))}
    </Table.Tbody>
  </Table>
);

function Inbox() {
  const { awaiting, notices } = useInbox();
  const dismiss = useAction((id: number) => call(api.DELETE("/api/v1/notices/{id}/", byId(id))));
  return (
    <Card component="section" withBorder aria-label="Inbox">
      <Title order={2} size="h4">
        Awaiting you
      </Title>
      {awaiting?.count === 0 && <Hint>Nobody is waiting for your review.</Hint>}
      <Requests rows={awaiting?.results} />
      {notices?.results.map((own) => (
        <Group key={own.id} gap={6} mt={6} wrap="nowrap">
          <IconButton
            small
            icon={X}
            label={`Dismiss: ${own.text}`}
            onClick={() => dismiss.mutate(own.id)}
          />
          <Anchor
            component={Link}
            to={own.link}
            size="sm"
            c="inherit"
            onClick={() => dismiss.mutate(own.id)}
          >
            {own.text}
          </Anchor>
          <span className="faint">{when(own.created)}</span>
        </Group>
      ))}
    </Card>
  );
}

export function Reviews() {
  const [page, setPage] = useState(1);
  const [which, setWhich] = useState("Open");
  const query = {
    project: useFrameProject().id,
    limit: PAGE,
    offset: (page - 1) * PAGE,
    ...(which === "Open" && { show: "open" as const }),
  };
  const { data } = useQuery({
    queryKey: ["requests", query],
    queryFn: () => call(api.GET("/api/v1/requests/", { params: { query } })),
  });
  return (
    <Stack>
      <Title order={1} size="h2">
        Reviews
      </Title>
      <Inbox />
      <Group justify="space-between">
        <Title order={2} size="h4">
          The project's requests
        </Title>
        <SegmentedControl
          size="xs"
          aria-label="Which"
          data={["Open", "All"]}
          value={which}
          onChange={(own) => {
            setWhich(own);
            setPage(1);
          }}
        />
      </Group>
      {data?.count === 0 && <Text c="dimmed">None. Change a design, and press Propose.</Text>}
      <Requests rows={data?.results} />
      <Pager count={data?.count} page={page} onChange={setPage} />
    </Stack>
  );
}
