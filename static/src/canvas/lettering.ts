import { shorten } from "./scene";

export const FONT = "Inter, system-ui, sans-serif";
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

/** Measured, since the font is whichever the user has. */
export function widthOf(text: string, size: number, weight = 400) {
  if (!ruler) return text.length * size * 0.6;
  ruler.font = `${weight} 100px ${FONT}`;
  return (ruler.measureText(text).width * size) / 100;
}

export function fitted(text: string, room: number, size: number, weight = 400) {
  const width = widthOf(text, size, weight);
  return width <= room + 0.5 ? text : shorten(text, Math.floor((text.length * room) / width) - 1);
}
