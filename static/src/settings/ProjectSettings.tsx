import { Card, MultiSelect, NativeSelect, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, byId, call, type Schemas } from "../api/client";
import { type Role, roles, useAction } from "../api/queries";
import { when } from "../ui/parts";

import { field, Section } from "./Section";

export function ProjectSettings({ project }: { project: Schemas["Project"] }) {
  const query = { project: project.id };
  const members = useQuery({
    queryKey: ["members", query],
    queryFn: () => call(api.GET("/api/v1/members/", { params: { query } })),
  }).data;
  const rules = useQuery({
    queryKey: ["rules"],
    queryFn: () => call(api.GET("/api/v1/rules/")),
  }).data;
  const invitations = useQuery({
    queryKey: ["invitations", query],
    queryFn: () => call(api.GET("/api/v1/invitations/", { params: { query } })),
  }).data;
  const webhooks = useQuery({
    queryKey: ["webhooks", query],
    queryFn: () => call(api.GET("/api/v1/webhooks/", { params: { query } })),
  }).data;
  const change = useAction((body: Schemas["PatchedProjectRequest"]) =>
    call(api.PATCH("/api/v1/projects/{id}/", { ...byId(project.id), body })),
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
      <Section
        title="Invitations"
        about="A link works once, for seven days. Whoever opens it can create an account."
        rows={invitations?.map((own) => ({
          id: own.id,
          text: `${own.name} as ${own.role}, until ${when(own.expires)}`,
        }))}
        remove={(id) => call(api.DELETE("/api/v1/invitations/{id}/", byId(id)))}
        add={({ name = "", role }) =>
          call(api.POST("/api/v1/invitations/", { body: { ...query, name, role: role as Role } }))
        }
        action="Create link"
      >
        <TextInput {...field} name="name" label="For whom" />
        <NativeSelect size="xs" name="role" label="As" data={[...roles]} defaultValue="editor" />
      </Section>
      <Section
        title="Webhooks"
        about="Each gets every entry of the audit log, signed with its own secret. Its host must be an allowed one."
        rows={webhooks?.map(({ id, url, problem }) => ({
          id,
          text: problem ? `${url} (failing: ${problem})` : url,
        }))}
        remove={(id) => call(api.DELETE("/api/v1/webhooks/{id}/", byId(id)))}
        add={({ url = "" }) => call(api.POST("/api/v1/webhooks/", { body: { ...query, url } }))}
        action="Add webhook"
      >
        <TextInput {...field} name="url" label="URL" type="url" w={360} />
      </Section>
      <Card withBorder>
        <NativeSelect
          mb="sm"
          w={360}
          label="Approvals that a change needs"
          value={project.approvals}
          data={[{ value: "0", label: "None: editors save versions directly" }, ..."123456789"]}
          onChange={({ target }) => change.mutate({ approvals: Number(target.value) })}
        />
        <MultiSelect
          label="Rules that this project does not want reported"
          searchable
          data={rules?.map((own) => own.id)}
          value={project.ignored_rules}
          onChange={(names) =>
            change.mutate({ ignored_rules: names as Schemas["Project"]["ignored_rules"] })
          }
        />
      </Card>
    </>
  );
}
