import { Alert, Button, Code, Group, Progress, Text, Title } from "@mantine/core";
import { api, byId, call, type Schemas } from "../api/client";
import { useAction } from "../api/queries";
import { DONE, Harm } from "../review/impact";
import { Hint, when } from "../ui/parts";
import type { Run } from "./LiveGraph";

export type Detail = Schemas["DeploymentDetail"];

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
        <div key={`${name}:${error}`} style={{ marginTop: 8, overflowWrap: "anywhere" }}>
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

function Plan({ run, may }: { run: Run; may: boolean }) {
  const confirm = useAction(() =>
    call(
      api.POST("/api/v1/runs/{id}/confirm/", {
        ...byId(run.id),
        body: { plan_digest: run.plan_digest },
      }),
    ),
  );
  const others = run.plan.filter((own) => !own.destructive).length;
  return (
    <section aria-label="Plan">
      <Title order={2} size={15}>
        This run waits for a confirmation
      </Title>
      {run.plan
        .filter((own) => own.destructive)
        .map((own) => (
          <div key={own.node} className="change" style={{ marginTop: 8 }}>
            <Group gap={6} wrap="nowrap" justify="space-between">
              <Text size="sm" style={{ overflowWrap: "anywhere" }}>
                <b>{own.node}</b>: {DONE[own.impact]}
              </Text>
              <Harm disruption={own.disruption} />
            </Group>
            <Hint>{own.reason}</Hint>
          </div>
        ))}
      {others > 0 && (
        <Text size="sm" mt="xs">
          {others} more will be created or updated in place.
        </Text>
      )}
      {may && (
        <Button
          mt="sm"
          fullWidth
          color="red.9"
          loading={confirm.isPending}
          onClick={() => confirm.mutate(undefined)}
        >
          Confirm and deploy
        </Button>
      )}
    </section>
  );
}

function Activity({ run }: { run: Run }) {
  const states = Object.values(run.resources);
  const goal = run.action === "delete" ? /deleted/ : /complete|rehearsed|unchanged|deleted/;
  const done = states.filter((own) => goal.test(own.status)).length;
  const stage = run.step === "queued" ? "Checking what it will change" : "Waiting for the target";
  return (
    <div>
      <Text size="sm" role="status">
        {run.cancelling ? "Cancelling" : states.length ? `${done} of ${states.length} done` : stage}
      </Text>
      <Progress value={(100 * done) / (states.length || 1)} animated aria-label="Progress" />
    </div>
  );
}

export function Report({ deployment, run, may }: { deployment: Detail; run: Run; may: boolean }) {
  const states = Object.entries(run.resources);
  const clear = useAction((name: string) =>
    call(api.POST("/api/v1/runs/{id}/clear-hook/", { ...byId(run.id), body: { name } })),
  );
  const failed = states.filter(
    ([, own]) => own.status === "failed" && !run.message.includes(own.reason),
  );
  const latest = run.id === deployment.run.id;
  return (
    <>
      {run.status === "failed" || run.stalled ? (
        <Alert
          color={run.stalled ? "yellow" : "red"}
          flex="none"
          title={run.stalled ? "Stalled" : run.file ? `${run.file}:${run.line}` : "Failed"}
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
      {deployment.target_kind === "rehearsal" && (
        <Alert color="grape" flex="none" role="note">
          This is a rehearsal. Nothing is created in any cloud.
        </Alert>
      )}
      {run.status === "waiting" && <Plan run={run} may={may} />}
      {run.status === "running" && <Activity run={run} />}
      {run.status === "running" &&
        states
          .filter(([, own]) => own.hook)
          .map(([name, { hook }]) => (
            <Text key={name} size="sm">
              <b>{name}</b> is paused at its {hook} hook.{" "}
              {may && (
                <Button
                  size="compact-xs"
                  aria-label={`Let ${name} go on`}
                  onClick={() => clear.mutate(name)}
                >
                  Go on
                </Button>
              )}
            </Text>
          ))}
      <Values
        title="Also failed"
        rows={failed.map(([name, own]) => ({ name, value: "", error: own.reason }))}
      />
      {latest && (
        <Values
          title="Drift"
          rows={deployment.drift.map((own) => ({ name: own.node, value: "", error: own.finding }))}
        />
      )}
      {latest && deployment.drift_checked && (
        <Hint>
          {deployment.drift.length ? "As of" : "No drift, as of"} {when(deployment.drift_checked)}.
        </Hint>
      )}
      {latest && <Values title="Outputs" rows={deployment.outputs ?? []} />}
      <Values
        title="Parameters"
        rows={Object.entries(run.values).map(([name, value]) => ({ name, value }))}
      />
    </>
  );
}
