import {
  Alert,
  Button,
  Card,
  Code,
  Group,
  MultiSelect,
  NativeSelect,
  Stack,
  Text,
  TextInput,
  Title,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { api, byId, call, type Schemas } from "../api/client";
import { type Role, roles, useAction, useMay, useMe } from "../api/queries";
import { tell } from "../ui/dialogs";
import { Hint, IconButton } from "../ui/parts";
import { useFrameProject } from "./Frame";

interface SectionProps {
  title: string;
  about: string;
  rows?: { id: number; text: string }[];
  remove?(id: number): Promise<unknown>;
  add(fields: Record<string, string>): Promise<unknown>;
  action: string;
  children: ReactNode;
}

/** A list, and a row of fields that adds to it. */
function Section({ title, about, rows, remove, add, action, children }: SectionProps) {
  const removing = useAction(async (id: number) => remove?.(id));
  const adding = useAction(async (form: HTMLFormElement) => {
    const result = await add(Object.fromEntries(new FormData(form)) as Record<string, string>);
    form.reset();
    return result as { secret?: string };
  });
  return (
    <Card component="section" withBorder aria-label={title}>
      <Title order={2} size="h4">
        {title}
      </Title>
      <Hint>{about}</Hint>
      {rows?.map(({ id, text }) => (
        <Group key={id} gap={4} mt={6}>
          <Text size="sm">{text}</Text>
          <IconButton small icon={X} label={`Remove ${text}`} onClick={() => removing.mutate(id)} />
        </Group>
      ))}
      {adding.data?.secret && (
        <Alert mt="xs">
          Copy it now, as it is not shown again: <Code>{adding.data.secret}</Code>
        </Alert>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          adding.mutate(event.currentTarget);
        }}
      >
        <Group align="end" mt="xs" gap="xs">
          {children}
          <Button type="submit" size="xs" variant="default">
            {action}
          </Button>
        </Group>
      </form>
    </Card>
  );
}

const field = { size: "xs", required: true, withAsterisk: false } as const;

function ProjectSettings({ project }: { project: Schemas["Project"] }) {
  const query = { project: project.id };
  const members = useQuery({
    queryKey: ["members", query],
    queryFn: () => call(api.GET("/api/v1/members/", { params: { query } })),
  }).data;
  const rules = useQuery({
    queryKey: ["rules"],
    queryFn: () => call(api.GET("/api/v1/rules/")),
  }).data;
  const silence = useAction((names: string[]) =>
    call(
      api.PATCH("/api/v1/projects/{id}/", {
        ...byId(project.id),
        body: { ignored_rules: names as Schemas["Project"]["ignored_rules"] },
      }),
    ),
  );
  return (
    <>
      <Section
        title={`Members of ${project.name}`}
        about="A viewer looks, an editor changes designs, a deployer also deploys, and an admin also manages targets and members."
        rows={members?.map(({ id, user, role }) => ({ id, text: `${user}, ${role}` }))}
        remove={(id) => call(api.DELETE("/api/v1/members/{id}/", byId(id)))}
        add={({ user = "", role }) =>
          call(api.POST("/api/v1/members/", { body: { ...query, user, role: role as Role } }))
        }
        action="Set role"
      >
        <TextInput {...field} name="user" label="User" />
        <NativeSelect size="xs" name="role" label="Role" data={[...roles]} defaultValue="editor" />
      </Section>
      <Card withBorder>
        <MultiSelect
          label="Rules that this project does not want reported"
          searchable
          data={rules?.map((own) => own.id)}
          value={project.ignored_rules}
          onChange={(names) => silence.mutate(names)}
        />
      </Card>
    </>
  );
}

function SiteSettings() {
  const hosts = useQuery({
    queryKey: ["hosts"],
    queryFn: () => call(api.GET("/api/v1/allowed-hosts/")),
  }).data;
  return (
    <>
      <Section
        title="New user"
        about="Then give them a role in a project."
        add={({ username = "", password = "" }) =>
          call(api.POST("/api/v1/users/", { body: { username, password } })).then(() =>
            tell(`Created ${username}.`),
          )
        }
        action="Create user"
      >
        <TextInput {...field} name="username" label="Username" autoComplete="off" />
        <TextInput
          {...field}
          name="password"
          label="Password"
          type="password"
          autoComplete="new-password"
        />
      </Section>
      <Section
        title="New project"
        about="Each has its own designs, targets and members."
        add={({ name = "" }) => call(api.POST("/api/v1/projects/", { body: { name } }))}
        action="Create project"
      >
        <TextInput {...field} name="name" label="Name" />
      </Section>
      <Section
        title="Allowed hosts"
        about="Editors can pin files that templates name by URL, from these hosts only."
        rows={hosts?.map(({ id, host }) => ({ id, text: host }))}
        remove={(id) => call(api.DELETE("/api/v1/allowed-hosts/{id}/", byId(id)))}
        add={({ host = "" }) => call(api.POST("/api/v1/allowed-hosts/", { body: { host } }))}
        action="Allow"
      >
        <TextInput {...field} name="host" label="Host" />
      </Section>
    </>
  );
}

export function Settings() {
  const project = useFrameProject();
  const [me, admin] = [useMe(), useMay("admin", project.id)];
  const tokens = useQuery({
    queryKey: ["tokens"],
    queryFn: () => call(api.GET("/api/v1/tokens/")),
  }).data;
  return (
    <Stack>
      <Title order={1} size="h2">
        Settings
      </Title>
      <Section
        title="Your API tokens"
        about="A token can do all that you can."
        rows={tokens?.map(({ id, name }) => ({ id, text: name }))}
        remove={(id) => call(api.DELETE("/api/v1/tokens/{id}/", byId(id)))}
        add={({ name = "" }) => call(api.POST("/api/v1/tokens/", { body: { name } }))}
        action="Create token"
      >
        <TextInput {...field} name="name" label="What it is for" />
      </Section>
      {admin && <ProjectSettings project={project} />}
      {me?.is_superuser && <SiteSettings />}
    </Stack>
  );
}
