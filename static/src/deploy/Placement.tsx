import { Alert, Badge, Group, Paper, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client";
import { counted, Hint } from "../ui/parts";

type Domain = Schemas["Domain"];
const SHOWN = 60;

function Box({ place, sameAsParent }: { place: Domain; sameAsParent?: boolean }) {
  const { level, name, servers, volumes, losses } = place;
  const inside = place.inside as Domain[];
  const lost = [
    counted(servers.length, "server"),
    volumes.length && counted(volumes.length, "volume"),
    ...losses,
  ];
  return (
    <Paper withBorder p="xs" component="section" aria-label={`${level} ${name}`}>
      <Text size="sm" fw={600} style={{ overflowWrap: "anywhere" }}>
        <span className="faint">{level}</span> {name}
      </Text>
      {(level === "zone" || (losses.length > 0 && !sameAsParent)) && (
        <Text size="xs">If it fails: {lost.filter(Boolean).join(", ")}</Text>
      )}
      <Stack gap={6} mt={6}>
        {inside.slice(0, SHOWN).map((own) => (
          <Box key={`${own.level} ${own.name}`} place={own} sameAsParent={inside.length === 1} />
        ))}
        {inside.length > SHOWN && <Hint>And {inside.length - SHOWN} more.</Hint>}
        <Group gap={4}>
          {[...(inside.length ? [] : servers), ...volumes].map((own) => (
            <Badge key={own} tt="none" variant={volumes.includes(own) ? "default" : "dot"}>
              {own}
            </Badge>
          ))}
        </Group>
      </Stack>
    </Paper>
  );
}

export function Placement({ report }: { report: Schemas["PlacementReport"] }) {
  const problems = [...report.conflicts, ...report.unmet];
  return (
    <>
      <Text size="sm">{report.conflicts.length ? "These cannot all hold:" : report.summary}</Text>
      {problems.map(({ resource, message, file, line }) => (
        <Alert key={resource + message} p="xs" color={report.conflicts.length ? "red" : "yellow"}>
          {message}{" "}
          {line > 0 && (
            <span>
              ({file}:{line})
            </span>
          )}
        </Alert>
      ))}
      {report.places.map((own) => (
        <Box key={own.name} place={own} />
      ))}
      <Hint>Inventory: {[report.source, ...report.unknown].join(" ")}</Hint>
    </>
  );
}
