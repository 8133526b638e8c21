import { ActionIcon, Button, Menu, Modal } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { api, byId, call } from "../api/client";
import { useAction, useDesign } from "../api/queries";
import { ask, confirm, tell } from "../ui/dialogs";
import { Destinations } from "./Destinations";
import { useRuns } from "./History";
import { type Launch, LaunchForm } from "./LaunchForm";
import type { Run } from "./LiveGraph";
import type { Detail } from "./Report";

export function Actions({
  deployment,
  run,
  onStarted,
}: {
  deployment: Detail;
  run: Run;
  onStarted(): void;
}) {
  const { id, name, project, version } = deployment;
  const design = useDesign(deployment.design).data;
  const [launch, setLaunch] = useState<Launch | "promote" | null>(null);
  const act = useAction((work: () => Promise<unknown>) => work());
  const [latest, open] = [run.id === deployment.run.id, deployment.run.finished === null];
  const again = (more: Partial<Launch>) => () =>
    setLaunch({ project, version, deployment, ...more });
  const done = () => {
    setLaunch(null);
    onStarted();
  };

  const remove = async () => {
    const label = `The stack and all its data are deleted from ${deployment.target_name}. Type ${name} to confirm.`;
    const typed = await ask({ title: "Delete the stack", label, action: "Delete the stack" });
    if (typed)
      await call(
        api.POST("/api/v1/deployments/{id}/delete/", { ...byId(id), body: { name: typed } }),
      ).then(onStarted);
  };
  const detach = async () =>
    (await confirm(
      "Hotplate stops managing it. The stack stays as it is, and can be imported again.",
      "Detach",
    )) && call(api.POST("/api/v1/deployments/{id}/detach/", byId(id)));
  const check = () =>
    call(api.POST("/api/v1/deployments/{id}/drift/", byId(id))).then(() =>
      tell("Checking. The result appears on the right."),
    );
  const cancel = () => call(api.POST("/api/v1/runs/{id}/cancel/", byId(deployment.run.id)));

  const failedUpdate = latest && run.status === "failed" && run.action === "update";
  const runs = useRuns(deployment, { enabled: failedUpdate });
  const good = runs?.results.find((own) => own.status === "succeeded");
  const rollBack = async (to: number) => {
    const like = await call(api.GET("/api/v1/runs/{id}/", byId(to)));
    again({ version: like.version, like, atOnce: true })();
  };

  const repeatable =
    !open &&
    run.action !== "delete" &&
    (latest ? run.status !== "succeeded" : run.status === "succeeded");
  return (
    <>
      {open && deployment.run.action !== "delete" && (
        <Button size="xs" variant="default" onClick={() => act.mutate(cancel)}>
          Cancel the run
        </Button>
      )}
      {repeatable && (
        <Button
          size="xs"
          variant="default"
          onClick={again({ version: run.version, like: run, atOnce: true })}
        >
          {latest ? "Retry" : "Roll back to this"}
        </Button>
      )}
      {failedUpdate && good && (
        <Button size="xs" variant="default" onClick={() => act.mutate(() => rollBack(good.id))}>
          Roll back to version {good.version_number}
        </Button>
      )}
      {!open && design?.head && design.head !== version && (
        <Button size="xs" onClick={again({ version: design.head, atOnce: true })}>
          Deploy version {design.head_number}
        </Button>
      )}
      <Menu position="bottom-end" shadow="md" returnFocus={false}>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label="More">
            <Ellipsis size={17} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={again({})}>Change values or settings…</Menu.Item>
          <Menu.Item onClick={() => setLaunch("promote")}>Promote this version…</Menu.Item>
          {deployment.stack_id && (
            <Menu.Item onClick={() => act.mutate(check)}>Check for drift</Menu.Item>
          )}
          <Menu.Item onClick={() => act.mutate(detach)}>Detach…</Menu.Item>
          <Menu.Item onClick={() => act.mutate(remove)}>Delete…</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Modal
        title={
          launch === "promote"
            ? `Promote version ${deployment.version_number}`
            : `Deploy to ${name}`
        }
        size="lg"
        opened={launch !== null}
        closeOnClickOutside={false}
        onClose={() => setLaunch(null)}
      >
        {launch === "promote" ? (
          <Destinations
            design={deployment.design}
            except={id}
            launch={{ project, version, name }}
            onDone={done}
          />
        ) : (
          launch && <LaunchForm launch={launch} onDone={done} />
        )}
      </Modal>
    </>
  );
}
