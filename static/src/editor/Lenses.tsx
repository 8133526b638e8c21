import { Button, Code, Modal, NativeSelect, Popover, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { download } from "../ui/files";
import { Waiting } from "../ui/parts";
import { Drafted } from "./panel/inputs";
import { type Lens, useEditor, useSession } from "./session";

const LENSES: [Lens, string][] = [
  ["", "Nodes"],
  ["types", "Types"],
  ["instances", "Instances"],
  ["deploy", "Plan: deploy"],
  ["undeploy", "Plan: undeploy"],
];

function Inputs() {
  const session = useSession();
  const names = useEditor((state) => state.outline?.parameters) ?? [];
  const inputs = useEditor((state) => state.inputs);
  const change = async (name: string, text: string) => {
    const { [name]: _, ...others } = inputs;
    return session.lookThrough(session.state.lens, text ? { ...others, [name]: text } : others);
  };
  if (names.length === 0) return null;
  return (
    <Popover position="bottom-end" shadow="md" width={260}>
      <Popover.Target>
        <Button size="compact-xs" variant="default">
          Try inputs
        </Button>
      </Popover.Target>
      <Popover.Dropdown mah={400} style={{ overflow: "auto" }}>
        <Stack gap={6}>
          <span className="faint">These change only what is shown. Leave secrets out.</span>
          {names.map((name) => (
            <div key={name}>
              <Text size="xs">{name}</Text>
              <Drafted
                label={`Try ${name}`}
                value={inputs[name] ?? ""}
                placeholder="Its default"
                commit={(text) => change(name, text)}
              />
            </div>
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

/** What the canvas draws of a TOSCA service. */
export function LensPicker() {
  const session = useSession();
  const lens = useEditor((state) => state.lens);
  const isTosca = useEditor((state) => state.outline?.dialect === "tosca");
  if (!isTosca) return null;
  return (
    <>
      {lens !== "" && lens !== "types" && <Inputs />}
      <NativeSelect
        size="xs"
        variant="unstyled"
        flex="none"
        aria-label="Draw"
        value={lens}
        data={LENSES.map(([value, label]) => ({ value, label }))}
        onChange={({ target }) => session.lookThrough(target.value as Lens)}
      />
    </>
  );
}

export function CompiledDialog() {
  const session = useSession();
  const opened = useEditor((state) => state.dialog === "compiled");
  const { data, error } = useQuery({
    queryKey: ["compiled", session.design.id, session.sync.revision, session.where()],
    queryFn: () => call(api.GET("/api/v1/drafts/{id}/hot/", session.about({}))),
    enabled: opened,
  });
  return (
    <Modal title="As HOT" size="xl" opened={opened} onClose={() => session.set({ dialog: null })}>
      {data ? (
        <Stack gap="xs">
          {data.diagnostics.map(({ file, line, severity, message }) => (
            <Text key={`${file}:${line}:${message}`} size="sm" className={severity}>
              {file}:{line}: {message}
            </Text>
          ))}
          {data.text && (
            <>
              <Code block mah="60vh" tabIndex={0}>
                {data.text}
              </Code>
              <Text size="sm">It names its scripts from the folder of the root template.</Text>
              <Button onClick={() => download(new Blob([data.text]), "heat-template.yaml")}>
                Download
              </Button>
            </>
          )}
        </Stack>
      ) : (
        <Waiting error={error} />
      )}
    </Modal>
  );
}
