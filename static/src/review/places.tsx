import { ActionIcon } from "@mantine/core";
import { MessageSquare, MessageSquarePlus } from "lucide-react";
import { createContext, useContext } from "react";

/** What a comment is about. With no file, the request as a whole. */
export interface Place {
  file?: string;
  node?: string;
  field?: string;
  line?: number;
}

export const describe = ({ file, node, field, line }: Place) =>
  node ? [node, field].filter(Boolean).join(".") : file ? `${file}:${line}` : "";
export const keyOf = (at: Place) => `${at.file}\n${describe(at)}`;

/** Null where there is nobody to discuss with. */
export const Discussion = createContext<{ talkedOf: Set<string>; begin(at: Place): void } | null>(
  null,
);

export function CommentButton({ at }: { at: Place }) {
  const discussion = useContext(Discussion);
  if (!discussion) return null;
  const talked = discussion.talkedOf.has(keyOf(at));
  return (
    <ActionIcon
      size="xs"
      variant="subtle"
      color={talked ? undefined : "gray"}
      className={talked ? undefined : "shy"}
      aria-label={`Comment on ${describe(at)}`}
      onClick={() => discussion.begin(at)}
    >
      {talked ? <MessageSquare size={13} fill="currentColor" /> : <MessageSquarePlus size={13} />}
    </ActionIcon>
  );
}
