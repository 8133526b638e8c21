import {
  Alert,
  Anchor,
  Box,
  Button,
  Checkbox,
  Divider,
  NativeSelect,
  Stack,
  TagsInput,
  Text,
  TextInput,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Fragment, useEffect, useRef, useState } from "react";
import { Link, useNavigate } from "react-router";
import { type ApiError, api, byId, call, type Schemas } from "../api/client";
import { useAction, useTargets } from "../api/queries";
import { Reviewers } from "../review/Reviewers";
import { Failure, Hint } from "../ui/parts";
import { Value } from "./Value";

export type Deployment = Schemas["Deployment"];
const MASK = "******";

export interface Launch {
  project: number;
  version: number;
  /** The one to update. Without it, a new one is made, with this name and target at first. */
  deployment?: Deployment;
  name?: string;
  target?: number;
  /** The run whose values to start from. */
  like?: Pick<Schemas["Run"], "id" | "values">;
  /** Sent as soon as it opens. The form is there for when that is refused. */
  atOnce?: boolean;
}

function AskForApproval({
  project,
  body,
}: {
  project: number;
  body: Omit<Schemas["AskToDeployRequest"], "reviewers">;
}) {
  const navigate = useNavigate();
  const [reviewers, setReviewers] = useState<string[]>([]);
  const ask = useAction(
    () => call(api.POST("/api/v1/requests/deployment/", { body: { ...body, reviewers } })),
    { onSuccess: ({ id }) => navigate(`/reviews/${id}`) },
  );
  return (
    <>
      <Reviewers project={project} among="deployers" value={reviewers} onChange={setReviewers} />
      <Button loading={ask.isPending} onClick={() => ask.mutate(undefined)}>
        Ask for approval
      </Button>
    </>
  );
}

type Settings = Required<Pick<Deployment, "tags" | "timeout" | "rollback" | "drift_hours">>;

function StackSettings({ value, onChange }: { value: Settings; onChange(own: Settings): void }) {
  const number = (key: "timeout" | "drift_hours", label: string) => (
    <TextInput
      type="number"
      label={label}
      value={value[key]}
      onChange={({ target }) => onChange({ ...value, [key]: Number(target.value) })}
    />
  );
  return (
    <details>
      <summary style={{ fontSize: 14, cursor: "pointer" }}>Stack settings</summary>
      <Stack gap="sm" mt="xs">
        <TagsInput
          label="Tags"
          description="Besides the design's."
          value={value.tags}
          onChange={(tags) => onChange({ ...value, tags })}
        />
        {number("timeout", "Minutes until Heat gives up")}
        {number("drift_hours", "Hours between drift checks (0 for none)")}
        <Checkbox
          label="Let Heat roll back when a run fails"
          checked={value.rollback}
          onChange={({ target }) => onChange({ ...value, rollback: target.checked })}
        />
      </Stack>
    </details>
  );
}

const asText = (value: unknown) =>
  value === undefined || value === MASK
    ? ""
    : typeof value === "string"
      ? value
      : JSON.stringify(value);

export function LaunchForm({ launch, onDone }: { launch: Launch; onDone?(): void }) {
  const { project, version, deployment, like } = launch;
  const [navigate, targets] = [useNavigate(), useTargets(project)];
  const [chosen, setChosen] = useState(deployment?.target ?? launch.target);
  const target = targets.find((own) => own.id === chosen) ?? targets[0];
  const [name, setName] = useState(deployment?.name ?? launch.name ?? "stack");
  const [typed, setTyped] = useState(new Map<string, string>());
  const { tags = [], timeout = 60, rollback = false, drift_hours = 24 } = deployment ?? {};
  const [settings, setSettings] = useState<Settings | null>(null);
  const [key] = useState(() => Math.random().toString(36).slice(2));
  const saved = new Map(Object.entries(like?.values ?? deployment?.values ?? {}));
  const inputs =
    useQuery({
      queryKey: ["inputs", version, target?.id],
      queryFn: () =>
        call(
          api.GET("/api/v1/versions/{id}/inputs/", {
            params: { path: { id: version }, query: { target: target?.id } },
          }),
        ),
      placeholderData: (old) => old,
    }).data ?? [];
  // An emptied field goes back to its default, unless its value was never shown.
  const changed = [...typed].filter(([own, text]) => text !== "" || asText(saved.get(own)) !== "");
  const values = Object.fromEntries(changed.map(([own, text]) => [own, text || null]));
  const place = { version, target: chosen ?? target?.id ?? 0, name, values };
  const deploy = useAction(
    async () => {
      if (!deployment)
        return (
          await call(api.POST("/api/v1/deployments/", { body: { ...place, ...settings, key } }))
        ).id;
      if (settings)
        await call(
          api.PATCH("/api/v1/deployments/{id}/", { ...byId(deployment.id), body: settings }),
        );
      await call(
        api.POST("/api/v1/deployments/{id}/deploy/", {
          ...byId(deployment.id),
          body: { version, values, like: like?.id, key },
        }),
      );
      return deployment.id;
    },
    {
      quiet: true,
      onSuccess: (id) => {
        onDone?.();
        navigate(`/deployments/${id}`);
      },
    },
  );
  useEffect(() => void (launch.atOnce && deploy.mutate(undefined)), [launch.atOnce, deploy.mutate]);
  const { fields = {}, diagnostics = [], code } = (deploy.error as ApiError | null)?.body ?? {};
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (deploy.error) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [deploy.error]);
  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        deploy.mutate(undefined);
      }}
    >
      <Stack gap="sm">
        <NativeSelect
          label="Target"
          disabled={Boolean(deployment)}
          value={target?.id}
          data={targets.map((own) => ({ value: String(own.id), label: own.name }))}
          onChange={(event) => setChosen(Number(event.target.value))}
        />
        {target?.kind === "rehearsal" && (
          <Hint>
            A rehearsal checks the values and walks the order of creation. It creates nothing. To
            deploy for real,{" "}
            <Anchor component={Link} to="/targets" inherit underline="always">
              add a cloud
            </Anchor>
            .
          </Hint>
        )}
        <TextInput
          label="Stack name"
          disabled={Boolean(deployment)}
          value={name}
          error={inputs.some((own) => own.name === "name") ? undefined : fields.name}
          onChange={(event) => setName(event.target.value)}
        />
        {inputs.map((input, at) => (
          <Fragment key={input.name}>
            {input.group !== inputs[at - 1]?.group && (
              <Divider label={input.group || "Parameters"} />
            )}
            <Value
              input={input}
              value={typed.get(input.name) ?? asText(saved.get(input.name))}
              kept={
                saved.get(input.name) === MASK || Boolean(deployment?.kept.includes(input.name))
              }
              error={fields[input.name]}
              onChange={(value) => setTyped(new Map(typed).set(input.name, value))}
            />
          </Fragment>
        ))}
        {target?.kind === "openstack" && (
          <StackSettings
            value={settings ?? { tags, timeout, rollback, drift_hours }}
            onChange={setSettings}
          />
        )}
      </Stack>
      <Stack gap="sm" className="foot">
        {diagnostics.length ? (
          <Alert color="red" title="Nothing was deployed">
            <Box mah="22vh" style={{ overflow: "auto" }} tabIndex={0}>
              {diagnostics.slice(0, 50).map((own) => (
                <Text key={`${own.file}:${own.line}:${own.message}`} size="sm">
                  {own.message}{" "}
                  <span className="faint">
                    {own.file}:{own.line}
                  </span>
                </Text>
              ))}
            </Box>
          </Alert>
        ) : (
          <Failure error={deploy.error} />
        )}
        {code === "approval" && (
          <AskForApproval project={project} body={{ ...place, like: like?.id }} />
        )}
        <Button
          type="submit"
          variant={code === "approval" ? "default" : "filled"}
          loading={deploy.isPending}
        >
          Deploy
        </Button>
      </Stack>
    </form>
  );
}
