import { Alert, Modal } from "@mantine/core";
import { Destinations } from "../deploy/Destinations";
import { useEditor, useSession } from "./session";

export function DeployDialog() {
  const session = useSession();
  const { id, project, name } = session.design;
  const draft = useEditor((state) => (state.dialog === "deploy" ? state.draft : null));
  const stack =
    name
      .replace(/[^\w.-]+/g, "-")
      .replace(/^[^a-z]+/i, "")
      .toLowerCase() || "stack";
  return (
    <Modal
      title={`Deploy version ${draft?.base_number ?? ""}`}
      opened={draft !== null}
      onClose={() => session.set({ dialog: null })}
      closeOnClickOutside={false}
      size="lg"
    >
      {(draft?.changed || draft?.request) && (
        <Alert color="yellow" mb="sm">
          Your changes are not in this version.
        </Alert>
      )}
      {draft && (
        <Destinations
          design={id}
          launch={{ project, version: draft.base, name: stack, target: session.state.target }}
        />
      )}
    </Modal>
  );
}
