import { Button, Group, Input, Stack, TagsInput } from "@mantine/core";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { api, call, ifMatch, type Schemas } from "../../api/client";
import { queries, useAction, useDesign } from "../../api/queries";
import { ask } from "../../ui/dialogs";
import { Hint, IconButton, Markdown } from "../../ui/parts";
import { useSession } from "../session";
import { Drafted } from "./inputs";

/** The design's own metadata, which stays out of the template. */
export function DesignDetails() {
  const { id } = useSession().design;
  const design = useDesign(id).data;
  const [writing, setWriting] = useState(false);
  const update = useAction(
    async (body: Schemas["PatchedDesignRequest"]) => {
      const seen = queries.getQueryData(["design", id]) as Schemas["Design"];
      queries.setQueryData(
        ["design", id],
        await call(api.PATCH("/api/v1/designs/{id}/", { ...ifMatch(seen), body })),
      );
      return true;
    },
    { inTurn: "design" },
  );
  if (!design) return null;
  const save = (body: Schemas["PatchedDesignRequest"]) =>
    update.mutateAsync(body).catch(() => null);
  const without = (key: string) =>
    Object.fromEntries(Object.entries(design.custom).filter(([own]) => own !== key));
  const addField = async () => {
    const key = await ask({ title: "Add a field", label: "Name", action: "Add" });
    if (key) await save({ custom: { [key]: "", ...design.custom } });
  };
  return (
    <Stack gap={10}>
      <Input.Wrapper label="Name" size="xs" labelElement="div">
        <Drafted label="Name of the design" value={design.name} commit={(name) => save({ name })} />
      </Input.Wrapper>
      <Input.Wrapper label="Owner" size="xs" labelElement="div">
        <Drafted label="Owner" value={design.owner ?? ""} commit={(owner) => save({ owner })} />
      </Input.Wrapper>
      <TagsInput
        size="xs"
        label="Tags"
        description="Each stack gets these."
        value={design.tags}
        onChange={(tags) => save({ tags })}
      />
      <Input.Wrapper label="Notes" size="xs" labelElement="div">
        {design.notes && !writing ? (
          <>
            <Markdown html={design.notes_html} />
            <Button size="compact-xs" variant="subtle" onClick={() => setWriting(true)}>
              Edit notes
            </Button>
          </>
        ) : (
          <Drafted
            label="Notes"
            placeholder="Markdown"
            lines
            value={design.notes ?? ""}
            commit={(notes) => save({ notes }).finally(() => setWriting(false))}
          />
        )}
      </Input.Wrapper>
      {Object.entries(design.custom).map(([key, value]) => (
        <Group key={key} gap={4} align="end" wrap="nowrap">
          <Input.Wrapper label={key} size="xs" labelElement="div" className="grow">
            <Drafted
              label={key}
              value={value}
              commit={(text) => save({ custom: { ...design.custom, [key]: text } })}
            />
          </Input.Wrapper>
          <IconButton
            icon={X}
            label={`Remove ${key}`}
            onClick={() => save({ custom: without(key) })}
          />
        </Group>
      ))}
      <Button
        size="compact-xs"
        variant="subtle"
        w="fit-content"
        leftSection={<Plus size={12} />}
        onClick={addField}
      >
        Add a field
      </Button>
      <Hint>These stay out of the template, and change at once for everyone.</Hint>
    </Stack>
  );
}
