import { Button, Modal, Radio, SimpleGrid, Stack, Text, Textarea } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { useAction } from "../api/queries";
import { type Choices, merge } from "./saving";
import { useEditor, useSession } from "./session";

type Choice = Choices[string];

function Conflict({
  conflict,
  choice,
  onChoose,
}: {
  conflict: Schemas["Conflict"];
  choice?: Choice;
  onChoose(own: Choice): void;
}) {
  const side = (name: "mine" | "theirs", label: string) => (
    <div>
      <Radio
        label={label}
        name={conflict.id}
        checked={choice?.side === name}
        onChange={() => onChoose({ side: name })}
      />
      <pre className="side" data-kind={choice?.side === name ? "added" : undefined}>
        {conflict[name] || "(deleted)"}
      </pre>
    </div>
  );
  return (
    <section aria-label={`${conflict.file} ${conflict.about}`}>
      <Text size="sm" mb={6}>
        <b>{conflict.file}</b> {conflict.about}
      </Text>
      <SimpleGrid cols={2}>
        {side("mine", "Mine")}
        {side("theirs", "Theirs")}
      </SimpleGrid>
      {conflict.editable && (
        <Radio
          label="Write my own"
          name={conflict.id}
          checked={choice?.side === "text"}
          onChange={() => onChoose({ side: "text", text: conflict.mine + conflict.theirs })}
        />
      )}
      {choice?.side === "text" && (
        <Textarea
          mt={6}
          className="mono"
          aria-label="The merged text"
          autosize
          maxRows={16}
          value={choice.text}
          onChange={(event) => onChoose({ side: "text", text: event.target.value })}
        />
      )}
    </section>
  );
}

export function MergeDialog() {
  const session = useSession();
  const conflicts = useEditor((state) => state.conflicts);
  const [choices, setChoices] = useState<Choices>({});
  const apply = useAction(async () => (await merge(session, choices)) && setChoices({}));
  return (
    <Modal
      title="You both changed these"
      size="70rem"
      opened={conflicts.length > 0}
      closeOnClickOutside={false}
      onClose={() => session.set({ conflicts: [] })}
    >
      <Stack>
        <Text size="sm">
          Everything else combines. Your draft stays as it is until each has a choice.
        </Text>
        {conflicts.map((own) => (
          <Conflict
            key={own.id}
            conflict={own}
            choice={choices[own.id]}
            onChoose={(choice) => setChoices({ ...choices, [own.id]: choice })}
          />
        ))}
        <Button
          disabled={conflicts.some((own) => !choices[own.id])}
          loading={apply.isPending}
          onClick={() => apply.mutate(undefined)}
        >
          Merge
        </Button>
      </Stack>
    </Modal>
  );
}
