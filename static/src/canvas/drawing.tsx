import { memo } from "react";
import { FONT, fitted, widthOf } from "./lettering";
import { BADGES, bandColour, lookOf, shortType, type Theme } from "./look";
import {
  CARD,
  type Curve,
  labelOf,
  overlaps,
  type Point,
  pathOf,
  pointOn,
  type Rect,
  type Shape,
  shorten,
} from "./scene";

export interface Mark {
  kind: string;
  text: string;
}

interface CardProps {
  shape: Pick<Shape, "box" | "fold" | "hidden" | "width" | "height">;
  theme: Theme;
  mark?: Mark;
  ring?: string;
}

/** The same drawing serves the screen and an export. */
export function Card({ shape, theme, mark, ring }: CardProps) {
  const { node } = shape.box;
  const { Icon, colour } = lookOf(node.category);
  const { width, height } = shape;
  const open = shape.fold === "open";
  const room = width - 52;
  const size = Math.max(10, Math.min(13, room / widthOf(node.name, 1, 600)));
  const detail = shape.hidden ? `${shape.hidden} inside` : node.detail;
  const type = shortType(node.type);
  const caption = node.member
    ? `Group of ${detail}`
    : node.logical
      ? `${type} · not deployed`
      : detail
        ? `${type.split(" ").at(-1)} · ${detail}`
        : widthOf(type, 10.5) > room
          ? (type.split(" ").at(-1) ?? type)
          : type;
  const frame = {
    width,
    height,
    rx: open ? 14 : 9,
    stroke: ring ?? (open ? colour : theme.border),
  };
  return (
    <g opacity={node.enabled ? 1 : 0.72} fontFamily={FONT}>
      <title>{[`${node.name}: ${node.type}`, ...node.bands].join(", ")}</title>
      {node.bands.slice(0, 3).map((name, at) => {
        const gap = 3 + 3 * at;
        const around = { x: -gap, y: -gap, width: width + 2 * gap, height: height + 2 * gap };
        return (
          <rect
            key={name}
            {...around}
            rx={frame.rx + gap}
            fill="none"
            stroke={bandColour(name)}
            strokeWidth={1.5}
          />
        );
      })}
      {shape.fold === "closed" && (
        <rect {...frame} x={4} y={4} fill={theme.card} stroke={theme.border} />
      )}
      <rect
        {...frame}
        fill={open ? colour : node.logical ? theme.ground : theme.card}
        fillOpacity={open ? 0.06 : 1}
        strokeOpacity={open && !ring ? 0.45 : 1}
        strokeWidth={ring ? 2.5 : 1}
        strokeDasharray={node.logical ? "2 3" : node.condition ? "5 3" : undefined}
      />
      <rect x={9} y={10} width={28} height={28} rx={7} fill={colour} />
      <Icon x={14} y={15} size={18} color="#fff" />
      <text
        x={45}
        y={21}
        fontSize={size}
        fontWeight={600}
        fontStyle={node.logical ? "italic" : undefined}
        fill={theme.text}
      >
        {fitted(node.name, room, size, 600)}
      </text>
      <text x={45} y={37} fontSize={10.5} fill={theme.faint}>
        {fitted(caption, room, 10.5)}
      </text>
      {node.bands.length > 0 && (
        <Pill
          left={8}
          y={-20}
          text={shorten(node.bands.join(" · "), 20)}
          fill={bandColour(node.bands[0] ?? "") ?? colour}
        />
      )}
      {node.size && (
        <Pill
          right={width - 6}
          y={open ? 8 : CARD.height - 8}
          text={`× ${node.size}`}
          fill={colour}
        />
      )}
      {node.condition && !mark && (
        <Pill right={width - 6} y={-8} text={`if ${shorten(node.condition, 26)}`} fill="#57534e" />
      )}
      {mark && (
        <Pill right={width - 6} y={-8} text={mark.text} fill={BADGES[mark.kind] ?? "#57534e"} />
      )}
    </g>
  );
}

function Pill(props: { left?: number; right?: number; y: number; text: string; fill: string }) {
  const { left, right = 0, y, text, fill } = props;
  const width = widthOf(text, 10, 600) + 12;
  return (
    <g transform={`translate(${left ?? right - width} ${y})`}>
      <rect width={width} height={16} rx={8} fill={fill} />
      <text x={width / 2} y={11.5} fontSize={10} fontWeight={600} fill="#fff" textAnchor="middle">
        {text}
      </text>
    </g>
  );
}

export const dashOf = ({ edge }: Curve) =>
  edge.conditional ? "9 3 2 3" : { implicit: "1.5 4", depends_on: "6 4" }[edge.kind as string];

interface LinksProps {
  curves: Curve[];
  /** Labels keep off these. */
  cards: Rect[];
  theme: Theme;
  selected?: Set<string>;
  focus?: Set<string> | null;
  onClick?: (curve: Curve, event: React.MouseEvent) => void;
}

export const Links = memo(({ curves, cards, theme, selected, focus, onClick }: LinksProps) => {
  const chosen = (curve: Curve) => Boolean(selected?.has(curve.from) || selected?.has(curve.to));
  // Chosen lines go on top of a trunk that they share.
  const shown = curves
    .filter((curve) => !focus || chosen(curve))
    .sort((a, b) => +chosen(a) - +chosen(b));
  const taken = [...cards];
  const labels = shown.toReversed().flatMap((curve) => {
    const { text, width } = labelOf(curve);
    if (curve.route?.label) return [{ curve, text, at: curve.route.label }];
    if ((curve.edge.kind === "implicit" && !chosen(curve)) || taken.length > 900) return [];
    const spots =
      curve.route?.points.slice(1, -1) ?? [0.5, 0.35, 0.65, 0.2, 0.8].map((t) => pointOn(curve, t));
    for (const at of spots) {
      const rect = { x: at.x - width / 2, y: at.y - 6, width, height: 12 };
      if (taken.some((other) => overlaps(rect, other))) continue;
      taken.push(rect);
      return [{ curve, text, at }];
    }
    return [];
  });
  return (
    <g fill="none" fontFamily={FONT}>
      {shown.map((curve) => {
        const [c, d] = (curve.route ?? curve).points.slice(-2) as [Point, Point];
        const path = pathOf(curve);
        const colour = chosen(curve) ? theme.accent : theme.line;
        const turn = (Math.atan2(d.y - c.y, d.x - c.x) * 180) / Math.PI;
        const long = !curve.route && Math.max(curve.bounds.width, curve.bounds.height) > 700;
        return (
          <g key={curve.id} opacity={long && !chosen(curve) ? 0.4 : 1}>
            <path
              d={path}
              stroke={colour}
              strokeWidth={chosen(curve) ? 2 : 1.2}
              strokeDasharray={dashOf(curve)}
            />
            <path
              d="M0 0L-7 -3.5V3.5Z"
              fill={colour}
              transform={`translate(${d.x} ${d.y}) rotate(${turn})`}
            />
            {onClick && (
              // biome-ignore lint/a11y/noStaticElementInteractions: the panel removes a reference by keyboard
              <path
                className="hit nopan"
                d={path}
                strokeWidth={10}
                onClick={(event) => onClick(curve, event)}
              />
            )}
          </g>
        );
      })}
      {labels.map(({ curve, text, at }) => (
        <text
          key={curve.id}
          x={at.x}
          y={at.y + 3}
          fontSize={9.5}
          textAnchor="middle"
          fill={chosen(curve) ? theme.accent : theme.faint}
          stroke={theme.ground}
          strokeWidth={4}
          strokeLinejoin="round"
          paintOrder="stroke"
        >
          {text}
        </text>
      ))}
    </g>
  );
});
