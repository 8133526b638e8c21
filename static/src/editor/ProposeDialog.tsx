import { Button, Modal, Stack, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, byId, call } from "../api/client";
import { useAction } from "../api/queries";
import { Summary } from "../review/impact";
import { Reviewers } from "../review/Reviewers";
import { Failure } from "../ui/parts";
import { submit } from "./saving";
import { useEditor, useSession } from "./session";

function Impact() {
  const session = useSession();
  const { data } = useQuery({
    queryKey: ["impact", session.design.id],
    queryFn: () =>
      session
        .settle()
        .then(() => call(api.GET("/api/v1/drafts/{id}/compare/", byId(session.design.id)))),
    gcTime: 0,
  });
  return data && <Summary report={data} />;
}

export function ProposeDialog() {
  const [session, navigate] = [useSession(), useNavigate()];
  const opened = useEditor((state) => state.dialog === "propose");
  const { id: design, project } = session.design;
  const [fields, setFields] = useState({ title: "", description: "", reviewers: [] as string[] });
  const propose = useAction(
    () =>
      submit(session, (body) =>
        call(api.POST("/api/v1/requests/", { body: { ...body, ...fields, design } })),
      ),
    { quiet: true, onSuccess: (done) => done && navigate(`/reviews/${done.sent.id}`) },
  );
  return (
    <Modal
      title="Propose your changes"
      size="lg"
      opened={opened}
      zIndex={150}
      closeOnClickOutside={false}
      onClose={() => session.set({ dialog: null })}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          propose.mutate(undefined);
        }}
      >
        <Stack gap="sm">
          <TextInput
            label="Title"
            required
            withAsterisk={false}
            data-autofocus
            value={fields.title}
            onChange={({ target }) => setFields({ ...fields, title: target.value })}
          />
          <Textarea
            label="Description"
            placeholder="Markdown"
            autosize
            minRows={3}
            value={fields.description}
            onChange={({ target }) => setFields({ ...fields, description: target.value })}
          />
          <Reviewers
            project={project}
            among="editors"
            value={fields.reviewers}
            onChange={(reviewers) => setFields({ ...fields, reviewers })}
          />
          <Impact />
          <Failure error={propose.error} />
          <Button type="submit" loading={propose.isPending}>
            Open the request
          </Button>
        </Stack>
      </form>
    </Modal>
  );
}
