import { useReactFlow, useViewport } from "@xyflow/react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { fitting, type Painting, paint, visibleRect } from "./paint";
import { union } from "./scene";

interface Props {
  painting: Painting;
  width: number;
  height: number;
}

export function Overview({ painting, width, height }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const view = useViewport();
  useLayoutEffect(() => {
    if (canvas.current && width && height) paint(canvas.current, view, painting);
  }, [view, painting, width, height]);
  return <canvas ref={canvas} className="overview" />;
}

const MAP = { width: 150, height: 96 };

export function Minimap({ painting, width, height }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const flow = useReactFlow();
  const view = useViewport();
  const map = fitting(painting.scene.bounds, MAP.width, MAP.height, 5, 0.15);
  const { x, y, zoom } = map;
  useEffect(() => {
    const timer = setTimeout(
      () => canvas.current && paint(canvas.current, { x, y, zoom }, painting),
      100,
    );
    return () => clearTimeout(timer);
  }, [painting, x, y, zoom]);
  const seen = visibleRect(view, width, height);
  const { bounds } = painting.scene;
  const whole =
    union([seen, bounds]).width <= seen.width + 1 &&
    union([seen, bounds]).height <= seen.height + 1;
  const go = (event: React.PointerEvent) => {
    if (event.buttons !== 1) return;
    const { offsetX, offsetY } = event.nativeEvent;
    flow.setCenter((offsetX - x) / zoom, (offsetY - y) / zoom, { zoom: view.zoom });
  };
  return (
    <div
      className="floating"
      style={{
        right: 8,
        bottom: 8,
        padding: 0,
        overflow: "hidden",
        visibility: whole ? "hidden" : undefined,
      }}
      aria-hidden
    >
      <canvas ref={canvas} style={MAP} onPointerDown={go} onPointerMove={go} />
      <div
        style={{
          position: "absolute",
          left: seen.x * zoom + x,
          top: seen.y * zoom + y,
          width: seen.width * zoom,
          height: seen.height * zoom,
          border: "1.5px solid var(--accent)",
          pointerEvents: "none",
        }}
      />
    </div>
  );
}
