import { Alert, Anchor, Button, Code, Progress, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { Link, useParams } from "react-router";
import { api, byId, call, type Schemas } from "../api/client";
import { useAction } from "../api/queries";
import { Canvas } from "../canvas/Canvas";
import { useVersion } from "../canvas/useVersion";
import { confirm } from "../ui/dialogs";
import { Hint, StateBadge, Waiting, when } from "../ui/parts";
import { Home, ThemeButton } from "./Frame";

type Deployment = Schemas["DeploymentDetail"];

function LiveGraph({ deployment }: { deployment: Deployment }) {
  const { picture: data, error, loadNested } = useVersion(deployment.version);
  const [selected, setSelected] = useState(new Set<string>());
  const { resources } = deployment.run;
  const marks = useMemo(
    () =>
      new Map(
        Object.entries(resources).map(([name, { status }]) => [
          name,
          { kind: status, text: status.replace("_", " ") },
        ]),
      ),
    [resources],
  );
  if (!data?.graph) return <Waiting error={error} />;
  return (
    <Canvas
      {...{ selected, marks, loadNested }}
      graph={data.graph}
      positions={data.positions}
      onSelect={(ids) => setSelected(new Set(ids))}
    />
  );
}

function Values({
  title,
  rows,
}: {
  title: string;
  rows: { name: string; value: unknown; error?: string }[];
}) {
  if (rows.length === 0) return null;
  return (
    <section aria-label={title}>
      <Title order={2} size={15}>
        {title}
      </Title>
      {rows.map(({ name, value, error }) => (
        <div key={name} style={{ marginTop: 8, overflowWrap: "anywhere" }}>
          <Hint>{name}</Hint>
          {error ? (
            <Text size="sm" className="error">
              {error}
            </Text>
          ) : (
            <Code block style={{ whiteSpace: "pre-wrap" }}>
              {typeof value === "string" ? value : JSON.stringify(value, null, 2)}
            </Code>
          )}
        </div>
      ))}
    </section>
  );
}

function Report({ deployment }: { deployment: Deployment }) {
  const { run } = deployment;
  const states = Object.entries(run.resources);
  const goal = run.action === "delete" ? ["deleted"] : ["complete", "rehearsed"];
  const done = states.filter(([, own]) => goal.includes(own.status)).length;
  const failed = states
    .filter(([, own]) => own.status === "failed")
    .map(([name, own]) => ({ name, value: "", error: own.reason }));
  return (
    <Stack className="scroll" p="md" tabIndex={0}>
      <Hint>
        Started by {run.user}, {when(run.created)}
      </Hint>
      {deployment.target_kind === "rehearsal" && (
        <Alert color="grape" role="note">
          This is a rehearsal. Nothing is created in any cloud.
        </Alert>
      )}
      {run.status === "running" && (
        <div>
          <Text size="sm" role="status">
            {states.length
              ? `${done} of ${states.length} done`
              : run.step === "queued"
                ? "Waiting for a worker"
                : "Waiting for the cloud"}
          </Text>
          <Progress value={(100 * done) / (states.length || 1)} animated aria-label="Progress" />
        </div>
      )}
      {run.status === "failed" ? (
        <Alert
          color="red"
          title={run.file ? `${run.file}:${run.line}` : "Failed"}
          style={{ overflowWrap: "anywhere" }}
        >
          {run.message}
        </Alert>
      ) : (
        run.message && (
          <Text size="sm" role="status">
            {run.message}
          </Text>
        )
      )}
      <Values title="Failed resources" rows={failed} />
      <Values title="Outputs" rows={deployment.outputs ?? []} />
      <Values
        title="Parameters"
        rows={Object.entries(deployment.values).map(([name, value]) => ({ name, value }))}
      />
    </Stack>
  );
}

export function DeploymentPage() {
  const id = Number(useParams().id);
  const { data, error } = useQuery({
    queryKey: ["deployment", id],
    queryFn: () => call(api.GET("/api/v1/deployments/{id}/", byId(id))),
    refetchInterval: (query) => query.state.data?.run.status === "running" && 500,
  });
  const remove = useAction(() => call(api.POST("/api/v1/deployments/{id}/delete/", byId(id))));
  if (!data) return <Waiting error={error} />;
  // Outputs are null for those who may not deploy.
  const deletable = data.outputs !== null && ["creating", "active", "failed"].includes(data.state);
  const question = `The stack ${data.name} and everything in it, with its data, is deleted from ${data.target_name}.`;
  return (
    <div className="screen">
      <title>{`${data.name} · Hotplate`}</title>
      <header className="bar">
        <Home />
        <h1>{data.name}</h1>
        <StateBadge state={data.state} />
        <span className="grow clip faint">
          <Anchor component={Link} to={`/designs/${data.design}`} inherit underline="always">
            {data.design_name}
          </Anchor>
          , version {data.version_number}, on {data.target_name}
        </span>
        {deletable && (
          <Button
            size="xs"
            variant="default"
            onClick={async () =>
              (await confirm(question, "Delete the stack")) && remove.mutate(undefined)
            }
          >
            Delete
          </Button>
        )}
        <ThemeButton />
      </header>
      <div className="columns">
        <main className="column grow">
          <LiveGraph deployment={data} />
        </main>
        <aside className="column panel" aria-label="Run">
          <Report deployment={data} />
        </aside>
      </div>
    </div>
  );
}
