import { Button, Group, List, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { ApiError, type Schemas } from "../api/client";

export interface Handling {
  move_secrets?: boolean;
  keep_secrets?: boolean;
}

function decide(found: Schemas["Exposure"][]): Promise<Handling | null> {
  const movable = found.filter((own) => own.movable).length;
  return new Promise((resolve) => {
    const choose = (handling: Handling) => () => {
      resolve(handling);
      modals.close(id);
    };
    const id = modals.open({
      title: "This holds secrets",
      size: "lg",
      zIndex: 400,
      onClose: () => resolve(null),
      children: (
        <Stack gap="sm">
          <Text size="sm">Everyone in the project could read these from a version, for good.</Text>
          <List size="sm">
            {found.map((own) => (
              <List.Item key={`${own.file}:${own.line}`}>
                {own.file}:{own.line}: {own.what}{" "}
                {!own.movable && <span className="faint">(can be moved only by hand)</span>}
              </List.Item>
            ))}
          </List>
          {movable > 0 && (
            <Text size="sm">
              Moving takes them out of the text. They are stored encrypted, and given to each
              deployment.
            </Text>
          )}
          <Group justify="end">
            <Button variant="default" onClick={choose({ keep_secrets: true })}>
              Keep them in the text
            </Button>
            {movable > 0 && (
              <Button
                data-autofocus
                onClick={choose({ move_secrets: true, keep_secrets: movable < found.length })}
              >
                {movable < found.length
                  ? `Move ${movable}, keep the rest`
                  : "Move to the deployment"}
              </Button>
            )}
          </Group>
        </Stack>
      ),
    });
  });
}

/** Saves, and asks first if the server finds secrets. Null if the user backs out. */
export async function withSecrets<T>(save: (handling: Handling) => Promise<T>): Promise<T | null> {
  try {
    return await save({});
  } catch (error) {
    if (!(error instanceof ApiError && error.body.secrets)) throw error;
    const handling = await decide(error.body.secrets);
    return handling && save(handling);
  }
}
