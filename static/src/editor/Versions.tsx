import { Badge, Button, Drawer, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, byId, call } from "../api/client";
import { useAction } from "../api/queries";
import { Hint, when } from "../ui/parts";
import { useEditor, useSession } from "./session";

export function Versions() {
  const session = useSession();
  const opened = useEditor((state) => state.dialog === "versions");
  const design = session.design.id;
  const { data } = useQuery({
    queryKey: ["versions", design],
    queryFn: () => call(api.GET("/api/v1/versions/", { params: { query: { design } } })),
    enabled: opened,
  });
  const publish = useAction((id: number) =>
    call(api.POST("/api/v1/versions/{id}/publish/", byId(id))),
  );
  return (
    <Drawer
      title="Versions"
      position="right"
      opened={opened}
      onClose={() => session.set({ dialog: null })}
    >
      <Stack>
        {data?.results.map((version) => (
          <div key={version.id}>
            <Text size="sm">
              <b>Version {version.number}</b> {version.message}
            </Text>
            <Hint>
              {version.author}, {when(version.created)}
            </Hint>
            <Group gap={6} mt={4}>
              <Button
                size="compact-xs"
                variant="default"
                component="a"
                href={`/api/v1/versions/${version.id}/export/`}
              >
                Export
              </Button>
              {version.published ? (
                <Badge variant="dot">In the library</Badge>
              ) : (
                session.editable && (
                  <Button
                    size="compact-xs"
                    variant="default"
                    onClick={() => publish.mutate(version.id)}
                  >
                    Publish to the library
                  </Button>
                )
              )}
            </Group>
          </div>
        ))}
      </Stack>
    </Drawer>
  );
}
