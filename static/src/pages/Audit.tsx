import { Anchor, Checkbox, Stack, Table, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, call } from "../api/client";
import { useMe } from "../api/queries";
import { when } from "../ui/parts";
import { useFrameProject } from "./Frame";
import { PAGE, Pager } from "./Pager";

export function Audit() {
  const [page, setPage] = useState(1);
  const [whole, setWhole] = useState(false);
  const { id } = useFrameProject();
  const query = { project: whole ? undefined : id, limit: PAGE, offset: (page - 1) * PAGE };
  const { data } = useQuery({
    queryKey: ["audit", query],
    queryFn: () => call(api.GET("/api/v1/audit/", { params: { query } })),
  });
  return (
    <Stack>
      <Title order={1} size="h2">
        Audit log
      </Title>
      {useMe()?.is_superuser && (
        <Checkbox
          label="The whole site"
          checked={whole}
          onChange={({ target }) => {
            setWhole(target.checked);
            setPage(1);
          }}
        />
      )}
      <Table>
        <Table.Tbody>
          {data?.results.map((own) => (
            <Table.Tr key={own.id}>
              <Table.Td className="faint">{when(own.created)}</Table.Td>
              <Table.Td>{own.actor}</Table.Td>
              <Table.Td>{own.action}</Table.Td>
              <Table.Td>
                {own.link ? (
                  <Anchor component={Link} to={own.link} inherit>
                    {own.subject}
                  </Anchor>
                ) : (
                  own.subject
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Pager count={data?.count} page={page} onChange={setPage} />
    </Stack>
  );
}
