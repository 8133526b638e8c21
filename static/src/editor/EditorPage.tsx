import { useLocalStorage, useWindowEvent } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useParams } from "react-router";
import { api, call, type Schemas } from "../api/client";
import { useDesign, useMay, useMe, useProjects } from "../api/queries";
import { layoutEngine } from "../canvas/layout";
import { droppedFiles } from "../ui/files";
import { Waiting } from "../ui/parts";
import { CommandPalette, Keyboard, KeysDialog } from "./CommandParts";
import { ConnectDialog } from "./Connecting";
import { DeployDialog } from "./DeployDialog";
import { GraphPane } from "./GraphPane";
import { CompiledDialog } from "./Lenses";
import { MergeDialog } from "./MergeDialog";
import { Problems } from "./Problems";
import { ProposeDialog } from "./ProposeDialog";
import { Panel } from "./panel/Panel";
import { Session, SessionContext, useEditor, useSession } from "./session";
import { Sidebar } from "./sidebar/Sidebar";
import { Toolbar, targetKey } from "./Toolbar";
import { TextPane } from "./text/TextPane";
import { Versions } from "./Versions";

export function EditorPage() {
  const { data: design, error } = useDesign(Number(useParams().id));
  const [me, projects] = [useMe(), useProjects()];
  const project = design?.project ?? 0;
  const editable = useMay("editor", project);
  const targets = useQuery({
    queryKey: ["targets", project],
    queryFn: () => call(api.GET("/api/v1/targets/", { params: { query: { project } } })),
    enabled: project > 0,
  }).data;
  useEffect(() => void layoutEngine(), []);
  if (!design || !me || !projects || !targets) return <Waiting error={error} />;
  const target = targets.find(
    (own) => String(own.id) === localStorage.getItem(targetKey(project)),
  )?.id;
  return (
    <Opened key={design.id} design={design} user={me.id} editable={editable} target={target} />
  );
}

function Opened(props: {
  design: Schemas["Design"];
  user: number;
  editable: boolean;
  target?: number;
}) {
  const [session] = useState(() => {
    const file = new URLSearchParams(location.search).get("file") ?? "";
    return new Session(props.design, props.user, props.editable, file, props.target);
  });
  useEffect(() => {
    const node = new URLSearchParams(location.search).get("node") ?? "";
    const deploying = new URLSearchParams(location.search).has("deploy");
    const opened = () => {
      if (deploying) session.set({ dialog: "deploy" });
      if (session.state.graph?.boxes.has(node)) session.select([node], "elsewhere");
      if (session.state.draft?.picture.missing.length) session.set({ tab: "files" });
    };
    session.sync.open().then(opened, (failure) => session.set({ failure }));
    // The address always names what is selected, so it can be shared.
    const stop = session.store.subscribe(({ template, selected }, old) => {
      if (template === old.template && selected === old.selected) return;
      const query = new URLSearchParams({
        file: template,
        ...(selected.size === 1 && { node: [...selected].join() }),
      });
      history.replaceState(history.state, "", `?${query}`);
    });
    return () => {
      stop();
      session.sync.close();
    };
  }, [session]);
  useWindowEvent("pagehide", () => session.sync.keep());
  useWindowEvent("beforeunload", (event) => {
    session.sync.keep();
    if (session.sync.dirty) event.preventDefault();
  });
  return (
    <SessionContext value={session}>
      <Editor />
    </SessionContext>
  );
}

function Views() {
  const view = useEditor((state) => state.view);
  const [share, setShare] = useLocalStorage({
    key: "split",
    defaultValue: 58,
    getInitialValueInEffect: false,
  });
  const resize = (percent: number) => setShare(Math.round(Math.min(85, Math.max(15, percent))));
  const drag = (event: React.PointerEvent<HTMLElement>) => {
    const box = event.currentTarget.parentElement?.getBoundingClientRect();
    if (box && event.buttons === 1) resize((100 * (event.clientX - box.left)) / box.width);
  };
  return (
    <div className="columns">
      {view !== "text" && (
        <div className="column" style={{ width: view === "both" ? `${share}%` : "100%" }}>
          <GraphPane />
        </div>
      )}
      {view === "both" && (
        <hr
          className="splitter"
          tabIndex={0}
          aria-label="Share of the graph"
          aria-orientation="vertical"
          aria-valuenow={share}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={drag}
          onKeyDown={({ key }) => resize(share + ({ ArrowLeft: -5, ArrowRight: 5 }[key] ?? 0))}
        />
      )}
      {view !== "graph" && <TextPane />}
    </div>
  );
}

function Editor() {
  const session = useSession();
  const ready = useEditor((state) => state.draft !== null);
  const failure = useEditor((state) => state.failure);
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files") || event.defaultPrevented) return;
    event.preventDefault();
    if (session.editable) droppedFiles(event.dataTransfer).then((found) => session.upload(found));
  });
  if (!ready) return <Waiting error={failure} />;
  return (
    <div className="screen">
      <Toolbar />
      <div className="columns">
        <Sidebar />
        <main className="column grow">
          <Views />
          <Problems />
        </main>
        <Panel />
      </div>
      <Keyboard />
      <CommandPalette />
      <ConnectDialog />
      <DeployDialog />
      <KeysDialog />
      <CompiledDialog />
      <Versions />
      <ProposeDialog />
      <MergeDialog />
    </div>
  );
}
