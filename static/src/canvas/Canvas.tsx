import { useComputedColorScheme } from "@mantine/core";
import { useElementSize, useMergedRef } from "@mantine/hooks";
import {
  type OnNodesChange,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  type Viewport,
  ViewportPortal,
} from "@xyflow/react";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import {
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { IconButton, Waiting } from "../ui/parts";
import { diagramOf, type Graph } from "./diagram";
import { Links, type Mark } from "./drawing";
import { THEMES } from "./look";
import { Minimap, Overview } from "./Overview";
import { fitting, visibleRect } from "./paint";
import {
  type Curve,
  centre,
  HEADER,
  neighbours,
  overlaps,
  PAD,
  type Places,
  type Point,
  type Rect,
  type Scene,
  sceneOf,
  shapeAt,
} from "./scene";
import { Tile, TileActions, type TileNode } from "./Tile";
import { useNested } from "./useNested";
import { type Positions, usePlaces } from "./usePlaces";
import { useTiles } from "./useTiles";

const FAR_BELOW = 0.4;
const ALWAYS_NEAR = 100;
const MOST_LINES = 250;
const MIN_ZOOM = 0.005;
const TYPES = { tile: Tile };

export interface CanvasHandle {
  scene: Scene;
  fit(): void;
  tidy(): void;
  reveal(id: string): void;
  toggle(id: string): void;
  /** To absolute positions. */
  place(moved: Places): void;
  toScene(point: Point): Point;
}

export interface CanvasProps {
  graph: Graph;
  positions: Positions;
  selected: Set<string>;
  marks: Map<string, Mark>;
  loadNested(file: string): Promise<Graph | null>;
  onSelect(ids: string[]): void;
  onPlace?(positions: Positions): void;
  onOpen?(file: string): void;
  onPlug?(id: string, event: React.PointerEvent): void;
  onEdge?(curve: Curve, event: React.MouseEvent): void;
  /** While a connection is dragged: the ids that it could go to. */
  offered?: Set<string> | null;
  focused?: boolean;
  stale?: boolean;
  handle?: Ref<CanvasHandle>;
  children?: ReactNode;
}

export const Canvas = (props: CanvasProps) => (
  <ReactFlowProvider>
    <Surface {...props} />
  </ReactFlowProvider>
);

function Surface(props: CanvasProps) {
  const { graph, selected, marks, onSelect, onPlug, offered = null } = props;
  const flow = useReactFlow();
  const theme = THEMES[useComputedColorScheme("light", { getInitialValueInEffect: false })];
  const element = useRef<HTMLElement>(null);
  const { ref: measured, width, height } = useElementSize();
  const ref = useMergedRef(element, measured);
  const { toggled, toggle, nested } = useNested(graph, props.loadNested);
  const diagram = useMemo(() => diagramOf(graph, toggled, nested), [graph, toggled, nested]);
  const { places, move, tidy, routes, busy } = usePlaces(
    element,
    diagram,
    props.positions,
    props.onPlace,
  );
  const scene = useMemo(
    () => sceneOf(diagram, places ?? new Map(), routes),
    [diagram, places, routes],
  );
  const painting = useMemo(
    () => ({ scene, theme, selected, marks }),
    [scene, theme, selected, marks],
  );

  // Elements exist only near the viewport, which is redrawn in coarse steps; afar there are none.
  const [area, setArea] = useState<Rect | null>(null);
  const isFar = (view: Viewport) => view.zoom < FAR_BELOW && scene.shapes.size > ALWAYS_NEAR;
  const follow = (view: Viewport) => {
    const seen = visibleRect(view, width, height);
    const snap = (value: number, round: (own: number) => number) => round(value / 400) * 400;
    const [x, y] = [snap(seen.x - 200, Math.floor), snap(seen.y - 200, Math.floor)];
    const next = {
      x,
      y,
      width: snap(seen.width + 800, Math.ceil),
      height: snap(seen.height + 800, Math.ceil),
    };
    setArea((old) =>
      isFar(view) ? null : JSON.stringify(old) === JSON.stringify(next) ? old : next,
    );
  };
  const shapes = useMemo(
    () => (area ? [...scene.shapes.values()].filter((own) => overlaps(own, area)) : []),
    [scene, area],
  );
  const curves = useMemo(() => {
    const near = scene.curves.filter((own) => area && overlaps(own.bounds, area));
    if (near.length <= MOST_LINES) return near;
    // In a crowd, lines that leave the area are drawn only for what is selected.
    const here = new Set(shapes.map((own) => own.id));
    return near.filter(
      ({ from, to }) => (here.has(from) && here.has(to)) || selected.has(from) || selected.has(to),
    );
  }, [scene, area, shapes, selected]);
  const cards = useMemo(() => shapes.filter((own) => own.fold !== "open"), [shapes]);
  const focus = useMemo(
    () => (props.focused && selected.size ? neighbours(scene, selected) : null),
    [props.focused, scene, selected],
  );
  const nodes = useTiles(shapes, painting, offered ?? focus, offered !== null);

  const steered = useRef(false);
  const look = (view: Viewport) => {
    flow.setViewport(view);
    follow(view);
  };
  const fit = () => {
    steered.current = false;
    look(fitting(scene.bounds, width, height, 28, 1));
  };
  const laidOut = places !== null;
  // The height changes as problems come and go, and the nodes must not move under the pointer then.
  // biome-ignore lint/correctness/useExhaustiveDependencies: on a new height alone
  useLayoutEffect(() => {
    if (laidOut && width) follow(flow.getViewport());
  }, [height]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: on a new layout or width, not on each edit
  useLayoutEffect(() => {
    if (!laidOut || !width) return;
    if (steered.current) follow(flow.getViewport());
    else fit();
  }, [routes, laidOut, width]);

  const place = (moved: Places, done = true) => {
    const relative: Places = new Map();
    for (const [id, { x, y }] of moved) {
      const outer = scene.shapes.get(scene.shapes.get(id)?.parent ?? "");
      if (!outer) relative.set(id, { x, y });
      else if (!moved.has(outer.id))
        relative.set(id, { x: Math.max(PAD, x - outer.x), y: Math.max(HEADER, y - outer.y) });
    }
    if (relative.size) move(relative, done);
  };
  const reveal = (id: string) => {
    const shape = scene.shapes.get(diagram.shownAs.get(id) ?? "");
    const view = flow.getViewport();
    if (!shape || (!isFar(view) && overlaps(shape, visibleRect(view, width, height), -40))) return;
    const [zoom, { x, y }] = [Math.max(view.zoom, 0.8), centre(shape)];
    steered.current = true;
    look({ zoom, x: width / 2 - x * zoom, y: height / 2 - y * zoom });
  };
  // A node is looked for only once the layout has put it somewhere.
  const [sought, seek] = useState<string | null>(null);
  useEffect(() => {
    if (sought === null || !laidOut || busy || !width) return;
    reveal(sought);
    seek(null);
  });
  useImperativeHandle(props.handle, () => ({
    scene,
    fit,
    reveal: seek,
    toggle,
    place,
    tidy: () => {
      steered.current = false;
      tidy();
    },
    toScene: (point) => flow.screenToFlowPosition(point),
  }));

  const onNodesChange: OnNodesChange<TileNode> = (changes) => {
    const [moved, chosen]: [Places, Set<string>] = [new Map(), new Set(selected)];
    let [done, reselected] = [false, false];
    for (const change of changes) {
      if (change.type === "position" && change.position) {
        moved.set(change.id, change.position);
        done = !change.dragging;
      } else if (change.type === "select") {
        reselected = true;
        if (change.selected) chosen.add(change.id);
        else chosen.delete(change.id);
      }
    }
    place(moved, done);
    if (reselected) onSelect([...chosen]);
  };
  const actions = useMemo(() => ({ toggle, plug: onPlug }), [toggle, onPlug]);
  const zoomBy = (act: () => void) => () => {
    steered.current = true;
    act();
  };

  return (
    <section
      className="canvas"
      ref={ref}
      data-stale={props.stale}
      data-laid-out={laidOut}
      aria-busy={busy}
      aria-label="Graph"
    >
      {!area && <Overview painting={painting} width={width} height={height} />}
      <TileActions value={actions}>
        <ReactFlow
          nodes={nodes}
          nodeTypes={TYPES}
          onNodesChange={onNodesChange}
          onNodeClick={(event, node) => {
            // Nodes out of sight are not React Flow's to deselect.
            if (!event.shiftKey && !event.ctrlKey && !event.metaKey && !node.data.inner)
              onSelect([node.id]);
          }}
          onNodeDoubleClick={(_, { data }) =>
            data.box.node.opens && props.onOpen?.(data.box.node.opens)
          }
          onPaneClick={({ clientX: x, clientY: y }) => {
            const hit = area ? undefined : shapeAt(scene, flow.screenToFlowPosition({ x, y }));
            onSelect(hit ? [hit.id] : []);
            if (hit) reveal(hit.id);
          }}
          onMove={(event, view) => {
            steered.current ||= event !== null;
            follow(view);
          }}
          nodesDraggable={Boolean(props.onPlace)}
          nodesConnectable={false}
          multiSelectionKeyCode={["Shift", "Control", "Meta"]}
          deleteKeyCode={null}
          elevateNodesOnSelect={false}
          zoomOnDoubleClick={false}
          minZoom={MIN_ZOOM}
          maxZoom={2}
          proOptions={{ hideAttribution: true }}
        >
          <ViewportPortal>
            <svg className="links" aria-hidden>
              <Links
                curves={curves}
                cards={cards}
                theme={theme}
                selected={selected}
                focus={focus}
                onClick={props.onEdge}
              />
            </svg>
          </ViewportPortal>
        </ReactFlow>
      </TileActions>
      {!laidOut && (
        <div className="notice">
          <Waiting />
        </div>
      )}
      <div className="floating" style={{ left: 8, bottom: 8 }}>
        <IconButton icon={ZoomIn} label="Zoom in" onClick={zoomBy(flow.zoomIn)} />
        <IconButton icon={ZoomOut} label="Zoom out" onClick={zoomBy(flow.zoomOut)} />
        <IconButton icon={Maximize} label="Fit to view" onClick={fit} />
      </div>
      {scene.shapes.size > 5 && <Minimap painting={painting} width={width} height={height} />}
      {props.children}
    </section>
  );
}
