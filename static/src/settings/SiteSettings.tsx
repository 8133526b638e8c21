import { TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, byId, call } from "../api/client";
import { tell } from "../ui/dialogs";

import { field, Section } from "./Section";

export function SiteSettings() {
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
        about="Files that templates name by URL are pinned from these hosts only, and webhooks go only to these."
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
