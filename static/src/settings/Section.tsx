import { Alert, Button, Card, Code, Group, Text, Title } from "@mantine/core";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../api/queries";
import { Hint, IconButton } from "../ui/parts";

interface SectionProps {
  title: string;
  about: string;
  rows?: { id: number; text: string }[];
  remove?(id: number): Promise<unknown>;
  add(fields: Record<string, string>): Promise<unknown>;
  action: string;
  children: ReactNode;
}

/** A list, and a row of fields that adds to it. */
export function Section({ title, about, rows, remove, add, action, children }: SectionProps) {
  const removing = useAction(async (id: number) => remove?.(id));
  const adding = useAction(async (form: HTMLFormElement) => {
    const result = await add(Object.fromEntries(new FormData(form)) as Record<string, string>);
    form.reset();
    return result as { secret?: string; link?: string };
  });
  const once = adding.data?.secret || adding.data?.link;
  return (
    <Card component="section" withBorder aria-label={title}>
      <Title order={2} size="h4">
        {title}
      </Title>
      <Hint>{about}</Hint>
      {rows?.map(({ id, text }) => (
        <Group key={id} gap={4} mt={6}>
          <Text size="sm">{text}</Text>
          <IconButton small icon={X} label={`Remove ${text}`} onClick={() => removing.mutate(id)} />
        </Group>
      ))}
      {once && (
        <Alert mt="xs">
          Copy it now, as it is not shown again: <Code>{once}</Code>
        </Alert>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          adding.mutate(event.currentTarget);
        }}
      >
        <Group align="end" mt="xs" gap="xs">
          {children}
          <Button type="submit" size="xs" variant="default">
            {action}
          </Button>
        </Group>
      </form>
    </Card>
  );
}

export const field = { size: "xs", required: true, withAsterisk: false } as const;
