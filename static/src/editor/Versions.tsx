import { Badge, Button, Drawer, Group, Stack, TagsInput, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, byId, call, ifMatch, type Schemas } from "../api/client";
import { useAction, useDesign, useMay } from "../api/queries";
import { PAGE, Pager } from "../pages/Pager";
import { confirm, tell } from "../ui/dialogs";
import { Hint, when } from "../ui/parts";
import { useEditor, useSession } from "./session";

const SMALL = { size: "compact-xs", variant: "default" } as const;

function Secrets({ id }: { id: number }) {
  const session = useSession();
  const { data } = useQuery({
    queryKey: ["secrets", id],
    queryFn: () => call(api.GET("/api/v1/versions/{id}/secrets/", byId(id))),
  });
  const purge = useAction(async (body: Schemas["Exposure"]) => {
    const question =
      "It is blanked out in every version and draft of the project, and they lose their approvals. This cannot be undone.";
    if (await confirm(question, "Purge"))
      await session.outside(() =>
        call(api.POST("/api/v1/versions/{id}/purge/", { ...byId(id), body })),
      );
  });
  if (data?.length === 0) return <Hint>It holds no secret.</Hint>;
  return data?.map((own) => (
    <Text key={`${own.file}:${own.line}`} size="sm" mt={4}>
      {own.file}:{own.line}: {own.what}{" "}
      <Button {...SMALL} onClick={() => purge.mutate(own)}>
        Purge
      </Button>
    </Text>
  ));
}

function Version({ version }: { version: Schemas["Version"] }) {
  const [session, navigate] = [useSession(), useNavigate()];
  const { id, design, parent, number } = version;
  const [admin, head] = [useMay("admin", session.design.project), useDesign(design).data?.head];
  const [searching, setSearching] = useState(false);
  const publish = useAction(() => call(api.POST("/api/v1/versions/{id}/publish/", byId(id))));
  const label = useAction((labels: string[]) =>
    call(api.PATCH("/api/v1/versions/{id}/", { ...ifMatch(version), body: { labels } })),
  );
  const restore = useAction(async () => {
    await session.settle();
    const { request } = await call(api.POST("/api/v1/versions/{id}/restore/", byId(id)));
    if (request) return navigate(`/reviews/${request}`);
    await session.restart();
    tell(`The newest version is now the same as version ${number}.`);
  });
  return (
    <section aria-label={`Version ${number}`}>
      <Text size="sm">
        <b>Version {number}</b> {version.message}
      </Text>
      <Hint>
        {version.author}, {when(version.created)}
        {version.approved && " · approved"}
      </Hint>
      <TagsInput
        size="xs"
        variant="unstyled"
        aria-label="Labels"
        placeholder={session.editable ? "Add a label" : ""}
        readOnly={!session.editable}
        value={version.labels}
        onChange={(labels) => label.mutate(labels)}
      />
      <Group gap={6}>
        {parent && (
          <Button {...SMALL} component={Link} to={`/compare/${design}/${parent}/${id}`}>
            Compare
          </Button>
        )}
        <Button {...SMALL} component="a" href={`/api/v1/versions/${id}/export/`}>
          Export
        </Button>
        {session.editable && id !== head && (
          <Button {...SMALL} onClick={() => restore.mutate(undefined)}>
            Restore
          </Button>
        )}
        {version.published ? (
          <Badge variant="dot">In the library</Badge>
        ) : (
          session.editable && (
            <Button {...SMALL} onClick={() => publish.mutate(undefined)}>
              Publish to the library
            </Button>
          )
        )}
        {admin && (
          <Button {...SMALL} onClick={() => setSearching(true)}>
            Find secrets
          </Button>
        )}
      </Group>
      {searching && <Secrets id={id} />}
    </section>
  );
}

export function Versions() {
  const session = useSession();
  const opened = useEditor((state) => state.dialog === "versions");
  const [page, setPage] = useState(1);
  const query = { design: session.design.id, limit: PAGE, offset: (page - 1) * PAGE };
  const { data } = useQuery({
    queryKey: ["versions", query],
    queryFn: () => call(api.GET("/api/v1/versions/", { params: { query } })),
    enabled: opened,
  });
  return (
    <Drawer
      title="Versions"
      position="right"
      size={480}
      zIndex={150}
      opened={opened}
      onClose={() => session.set({ dialog: null })}
    >
      <Stack gap="lg">
        {data?.results.map((own) => (
          <Version key={own.id} version={own} />
        ))}
        <Pager count={data?.count} page={page} onChange={setPage} />
      </Stack>
    </Drawer>
  );
}
