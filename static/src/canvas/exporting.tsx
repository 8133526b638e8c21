import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { download } from "../ui/files";
import { Card, Links } from "./drawing";
import { THEMES } from "./look";
import type { Scene, Shape } from "./scene";

const MARGIN = 28;
const MOST_PIXELS = 60e6;

function asSvg(scene: Scene) {
  const theme = THEMES.light;
  const [width, height] = [scene.bounds.width + 2 * MARGIN, scene.bounds.height + 2 * MARGIN];
  const shapes = [...scene.shapes.values()];
  const cards = shapes.filter((shape) => shape.fold !== "open");
  const draw = (shape: Shape) => (
    <g key={shape.id} transform={`translate(${shape.x} ${shape.y})`}>
      <Card shape={shape} theme={theme} />
    </g>
  );
  const holder = document.createElement("div");
  const root = createRoot(holder);
  flushSync(() =>
    root.render(
      <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
        <title>Resources and what each needs</title>
        <rect width={width} height={height} fill={theme.ground} />
        <g transform={`translate(${MARGIN - scene.bounds.x} ${MARGIN - scene.bounds.y})`}>
          {shapes.filter((shape) => shape.fold === "open").map(draw)}
          <Links curves={scene.curves} cards={cards} theme={theme} />
          {cards.map(draw)}
        </g>
      </svg>,
    ),
  );
  const text = new XMLSerializer().serializeToString(holder.firstChild as Node);
  root.unmount();
  return { blob: new Blob([text], { type: "image/svg+xml" }), width, height };
}

export async function exportPicture(scene: Scene, name: string, format: "svg" | "png") {
  const { blob, width, height } = asSvg(scene);
  if (format === "svg") return download(blob, `${name}.svg`);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode();
  const scale = Math.min(
    2,
    Math.sqrt(MOST_PIXELS / (width * height)),
    16_000 / Math.max(width, height),
  );
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  download(await canvas.convertToBlob(), `${name}.png`);
}
