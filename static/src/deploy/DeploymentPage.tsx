import { Anchor, Stack, Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { api, byId, call } from "../api/client";
import { useMay } from "../api/queries";
import { Home, ThemeButton } from "../pages/Frame";
import { Hint, StateBadge, Waiting, when } from "../ui/parts";
import { Actions } from "./Actions";
import { History } from "./History";
import { LiveGraph } from "./LiveGraph";
import { Placement } from "./Placement";
import { type Detail, Report } from "./Report";
import { Events, Timeline } from "./Timeline";

const NO_DRIFT: Detail["drift"] = [];

function Opened({ deployment }: { deployment: Detail }) {
  const [shown, setShown] = useState(0);
  const [tab, setTab] = useState<string | null>("Run");
  const older = useQuery({
    queryKey: ["run", shown],
    queryFn: () => call(api.GET("/api/v1/runs/{id}/", byId(shown))),
    enabled: shown > 0,
  }).data;
  const run = (shown !== deployment.run.id && older) || deployment.run;
  const may = useMay("deployer", deployment.project) && !/deleted|detached/.test(deployment.state);
  const show = (id: number) => {
    setShown(id);
    setTab("Run");
  };
  return (
    <div className="screen">
      <title>{`${deployment.name} · Hotplate`}</title>
      <header className="bar">
        <Home />
        <h1>{deployment.name}</h1>
        <StateBadge state={deployment.state} />
        <span className="grow clip faint">
          <Anchor component={Link} to={`/designs/${deployment.design}`} inherit underline="always">
            {deployment.design_name}
          </Anchor>
          , version {deployment.version_number}, on {deployment.target_name}
        </span>
        {may && <Actions deployment={deployment} run={run} onStarted={() => show(0)} />}
        <ThemeButton />
      </header>
      <div className="columns">
        <main className="column grow">
          <LiveGraph run={run} drift={run === deployment.run ? deployment.drift : NO_DRIFT} />
        </main>
        <Tabs
          component="aside"
          className="column panel"
          w={400}
          aria-label="Run"
          value={tab}
          onChange={setTab}
          keepMounted={false}
        >
          <Tabs.List grow>
            {["Run", ...(run.placement ? ["Placement"] : []), "Timeline", "Events", "History"].map(
              (own) => (
                <Tabs.Tab key={own} value={own} px={8}>
                  {own}
                </Tabs.Tab>
              ),
            )}
          </Tabs.List>
          <Tabs.Panel value={tab ?? ""} className="scroll" p="md" tabIndex={0}>
            <Stack gap="sm">
              {tab !== "History" && (
                <Hint>
                  {run.user} started this {run.action} with version {run.version_number},{" "}
                  {when(run.created)}.
                </Hint>
              )}
              {tab === "Run" && <Report {...{ deployment, run, may }} />}
              {tab === "Placement" && run.placement && <Placement report={run.placement} />}
              {tab === "Timeline" && <Timeline run={run} />}
              {tab === "Events" && <Events key={run.id} run={run} />}
              {tab === "History" && <History deployment={deployment} onShow={show} />}
            </Stack>
          </Tabs.Panel>
        </Tabs>
      </div>
    </div>
  );
}

export function DeploymentPage() {
  const id = Number(useParams().id);
  const pulse = useQuery({
    queryKey: ["pulse", id],
    queryFn: () => call(api.GET("/api/v1/deployments/{id}/pulse/", byId(id))),
    refetchInterval: (query) => 1000 * (query.state.data?.pause ?? 3),
  });
  const { data, error } = useQuery({
    queryKey: ["deployment", id, pulse.data?.stamp],
    queryFn: () => call(api.GET("/api/v1/deployments/{id}/", byId(id))),
    enabled: pulse.data !== undefined,
    placeholderData: (old) => (old?.id === id ? old : undefined),
    gcTime: 0,
  });
  return data ? <Opened key={id} deployment={data} /> : <Waiting error={error ?? pulse.error} />;
}
