import type { Node, NodeProps } from "@xyflow/react";
import { ArrowRight, Minus, Plus } from "lucide-react";
import { createContext, memo, useContext } from "react";
import { Card, type Mark } from "./drawing";
import type { Theme } from "./look";
import type { Shape } from "./scene";

export type TileData = Pick<Shape, "box" | "fold" | "hidden" | "inner" | "width" | "height"> & {
  theme: Theme;
  mark?: Mark;
  ring?: string;
  faded: boolean;
};
export type TileNode = Node<TileData, "tile">;

export const TileActions = createContext<{
  toggle: (id: string) => void;
  plug?: (id: string, event: React.PointerEvent) => void;
}>({ toggle: () => {} });

/** The knobs are for the pointer. Each has a command for the keyboard. */
export const Tile = memo(({ id, data }: NodeProps<TileNode>) => {
  const { toggle, plug } = useContext(TileActions);
  const Fold = data.fold === "open" ? Minus : Plus;
  return (
    <>
      <svg
        width={data.width}
        height={data.height}
        opacity={data.faded ? 0.2 : 1}
        data-name={data.box.node.name}
        data-mark={data.mark?.kind}
        data-ring={data.ring}
        aria-hidden
      >
        <Card shape={data} theme={data.theme} mark={data.mark} ring={data.ring} />
      </svg>
      {data.fold === "open" && <div className="grip" />}
      {data.fold !== "none" && (
        <div className="knob fold nodrag nopan" onPointerDown={() => toggle(id)} aria-hidden>
          <Fold size={12} />
        </div>
      )}
      {plug && !data.inner && (
        <div
          className="knob plug nodrag nopan"
          onPointerDown={(event) => plug(id, event)}
          title="Drag to connect"
          aria-hidden
        >
          <ArrowRight size={12} />
        </div>
      )}
    </>
  );
});
