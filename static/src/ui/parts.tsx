import { ActionIcon, Alert, Badge, Center, Loader, Text, Tooltip, Typography } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  active?: boolean;
  small?: boolean;
}

export function IconButton({ icon: Icon, label, active, small, ...rest }: IconButtonProps) {
  return (
    <Tooltip label={label} openDelay={400}>
      <ActionIcon
        variant={active ? "light" : "subtle"}
        color={active ? undefined : "gray"}
        size={small ? "sm" : "md"}
        aria-label={label}
        aria-pressed={active}
        {...rest}
      >
        <Icon size={small ? 14 : 17} />
      </ActionIcon>
    </Tooltip>
  );
}

export const Hint = ({ children }: { children: ReactNode }) => (
  <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
    {children}
  </Text>
);

export function Failure({ error }: { error: Error | null }) {
  return error && <Alert color="red">{error.message}</Alert>;
}

export function Waiting({ error }: { error?: Error | null }) {
  return (
    <Center h="100%" p="xl">
      {error ? <Failure error={error} /> : <Loader aria-label="Loading" role="status" />}
    </Center>
  );
}

const STATE_COLOURS: Record<string, string> = {
  active: "teal",
  rehearsed: "grape",
  failed: "red",
  deleted: "gray",
  closed: "gray",
  detached: "gray",
  cancelled: "gray",
  waiting: "yellow",
  succeeded: "teal",
  merged: "teal",
  deployed: "teal",
};

export const StateBadge = ({ state, of = "state" }: { state: string; of?: string }) => (
  <Badge variant="dot" color={STATE_COLOURS[state] ?? "blue"} data-testid={of}>
    {state}
  </Badge>
);

export const when = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const Said = ({
  who,
  time,
  children,
}: {
  who: string;
  time: string;
  children: ReactNode;
}) => (
  <div style={{ margin: "4px 0" }}>
    <Text size="xs">
      <b>{who}</b> <span className="faint">{when(time)}</span>
    </Text>
    {children}
  </div>
);

export const Markdown = ({ html }: { html: string }) => (
  // biome-ignore lint/security/noDangerouslySetInnerHtml: the server renders Markdown with HTML switched off
  <Typography fz="sm" className="markdown" dangerouslySetInnerHTML={{ __html: html }} />
);

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
