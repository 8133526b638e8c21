import type { Viewport } from "@xyflow/react";
import type { Mark } from "./drawing";
import { FONT } from "./lettering";
import { BADGES, lookOf, type Theme } from "./look";
import { centre, overlaps, type Rect, type Scene } from "./scene";

export const visibleRect = ({ x, y, zoom }: Viewport, width: number, height: number): Rect => ({
  x: -x / zoom,
  y: -y / zoom,
  width: width / zoom,
  height: height / zoom,
});

export function fitting(
  rect: Rect,
  width: number,
  height: number,
  margin: number,
  most: number,
): Viewport {
  const zoom = Math.min(
    most,
    (width - 2 * margin) / rect.width,
    (height - 2 * margin) / rect.height,
  );
  const { x, y } = centre(rect);
  return { zoom, x: width / 2 - x * zoom, y: height / 2 - y * zoom };
}

export interface Painting {
  scene: Scene;
  theme: Theme;
  selected: Set<string>;
  marks: Map<string, Mark>;
}

/** The diagram from afar, as plain shapes: thousands of elements would not pan smoothly. */
export function paint(
  canvas: HTMLCanvasElement,
  view: Viewport,
  { scene, theme, selected, marks }: Painting,
) {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const pen = canvas.getContext("2d");
  if (!pen) return;
  if (canvas.width !== Math.round(width * ratio) || canvas.height !== Math.round(height * ratio)) {
    Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  }
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(view.zoom * ratio, 0, 0, view.zoom * ratio, view.x * ratio, view.y * ratio);
  const seen = visibleRect(view, width, height);
  const shapes = [...scene.shapes.values()].filter((shape) => overlaps(shape, seen));
  const curves = scene.curves.filter((curve) => overlaps(curve.bounds, seen));
  const named = view.zoom >= 0.2;

  if (curves.length < 1500) {
    Object.assign(pen, { strokeStyle: theme.line, lineWidth: 0.7 / view.zoom, globalAlpha: 0.5 });
    pen.beginPath();
    for (const { points, route } of curves) {
      const [first = points[0], ...rest] = route?.points ?? [points[0], points[3]];
      pen.moveTo(first.x, first.y);
      for (const { x, y } of rest) pen.lineTo(x, y);
    }
    pen.stroke();
  }
  pen.font = `600 ${Math.min(9 / view.zoom, 32)}px ${FONT}`;
  pen.textBaseline = "middle";
  for (const shape of shapes) {
    const { x, y, box } = shape;
    const [open, mark] = [shape.fold === "open", marks.get(box.node.name)];
    const colour = lookOf(box.node.category).colour;
    pen.globalAlpha = open ? 0.12 : 1;
    pen.fillStyle = selected.has(shape.id)
      ? theme.accent
      : (!open && mark && BADGES[mark.kind]) || colour;
    pen.fillRect(x, y, shape.width, shape.height);
    if (named) {
      Object.assign(pen, { globalAlpha: 1, fillStyle: open ? theme.text : "#fff" });
      const most = Math.floor((shape.width * view.zoom) / 5);
      const name =
        box.node.name.length > most ? `${box.node.name.slice(0, most - 1)}…` : box.node.name;
      pen.fillText(name, x + 8, y + 25, shape.width - 16);
    }
  }
  pen.globalAlpha = 1;
}
