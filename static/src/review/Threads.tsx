import { Badge, Button, Card, Group, Stack, Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api, byId, call, type Schemas } from "../api/client";
import { useAction } from "../api/queries";
import { Markdown, Said } from "../ui/parts";
import { describe } from "./places";

interface ComposerProps {
  label: string;
  /** Each button's label, and what it does with the text. */
  actions: Record<string, (text: string) => Promise<unknown>>;
  /** These also work with no text. */
  wordless?: string[];
  focused?: boolean;
  children?: ReactNode;
}

/** The text stays until it has been accepted. */
export function Composer({ label, actions, wordless = [], focused, children }: ComposerProps) {
  const [text, setText] = useState("");
  const send = useAction(async (name: string) => actions[name]?.(text), {
    onSuccess: () => setText(""),
  });
  return (
    <Stack gap={6}>
      <Textarea
        size="xs"
        aria-label={label}
        placeholder={label}
        autosize
        minRows={wordless.length || focused ? 2 : 1}
        autoFocus={focused}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Group gap={6}>
        {Object.keys(actions).map((name) => (
          <Button
            key={name}
            size="compact-xs"
            variant={name === "Approve" ? "filled" : "default"}
            disabled={send.isPending || (!text.trim() && !wordless.includes(name))}
            onClick={() => send.mutate(name)}
          >
            {name}
          </Button>
        ))}
        {children}
      </Group>
    </Stack>
  );
}

export function Thread({ thread, mayResolve }: { thread: Schemas["Thread"]; mayResolve: boolean }) {
  const { id, at, resolved, comments } = thread;
  const resolve = useAction(() =>
    call(api.POST("/api/v1/threads/{id}/resolve/", { ...byId(id), body: { resolved: !resolved } })),
  );
  const reply = (text: string) =>
    call(api.POST("/api/v1/threads/{id}/comments/", { ...byId(id), body: { text } }));
  return (
    <Card
      component="article"
      withBorder
      p="xs"
      flex="none"
      aria-label={`Thread on ${describe(at) || "the request"}`}
    >
      <details open={!resolved}>
        <summary style={{ fontSize: 13, cursor: "pointer", overflowWrap: "anywhere" }}>
          <b>{describe(at) || "General"}</b>{" "}
          {at.outdated && (
            <Badge size="xs" variant="default">
              changed since
            </Badge>
          )}{" "}
          {resolved && (
            <Badge size="xs" variant="default">
              resolved
            </Badge>
          )}
        </summary>
        {comments.map((own) => (
          <Said key={own.id} who={own.author} time={own.created}>
            <Markdown html={own.html} />
          </Said>
        ))}
        <Composer label="Reply" actions={{ Reply: reply }}>
          {mayResolve && (
            <Button size="compact-xs" variant="default" onClick={() => resolve.mutate(undefined)}>
              {resolved ? "Reopen" : "Resolve"}
            </Button>
          )}
        </Composer>
      </details>
    </Card>
  );
}
