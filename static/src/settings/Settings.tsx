import { NativeSelect, Stack, TextInput, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, byId, call } from "../api/client";
import { type Role, roles, useMay, useMe, useProjects } from "../api/queries";
import { useFrameProject } from "../pages/Frame";
import { when } from "../ui/parts";
import { ProjectSettings } from "./ProjectSettings";
import { field, Section } from "./Section";
import { SiteSettings } from "./SiteSettings";

export function Settings() {
  const project = useFrameProject();
  const [me, admin] = [useMe(), useMay("admin", project.id)];
  const projects = useProjects();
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
        about="A token can do no more than you can, and no more than you allow it."
        rows={tokens?.map((own) => ({
          id: own.id,
          text: `${own.name}, up to ${own.role} in ${projects?.find(({ id }) => id === own.project)?.name ?? "all projects"}, until ${when(own.expires)}`,
        }))}
        remove={(id) => call(api.DELETE("/api/v1/tokens/{id}/", byId(id)))}
        add={({ name = "", role, scope, days }) =>
          call(
            api.POST("/api/v1/tokens/", {
              body: {
                name,
                role: role as Role,
                project: Number(scope) || null,
                days: Number(days),
              },
            }),
          )
        }
        action="Create token"
      >
        <TextInput {...field} name="name" label="What it is for" />
        <NativeSelect
          size="xs"
          name="scope"
          label="In"
          data={[
            { value: String(project.id), label: project.name },
            { value: "", label: "All my projects" },
          ]}
        />
        <NativeSelect size="xs" name="role" label="Up to" data={[...roles]} defaultValue="editor" />
        <TextInput
          {...field}
          name="days"
          label="Days"
          type="number"
          min={1}
          max={366}
          defaultValue={90}
          w={80}
        />
      </Section>
      <Section
        title="Your e-mail address"
        about={`Notices go to ${me?.email || "no address"}, if this server sends e-mail.`}
        add={({ email }) => call(api.PATCH("/api/v1/users/me/", { body: { email } }))}
        action="Set address"
      >
        <TextInput size="xs" name="email" label="Address" type="email" />
      </Section>
      {admin && <ProjectSettings project={project} />}
      {me?.is_superuser && <SiteSettings />}
    </Stack>
  );
}
