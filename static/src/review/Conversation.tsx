import { Button, Code, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { api, byId, call, ifMatch, type Schemas } from "../api/client";
import { useAction, useMay, useMe } from "../api/queries";
import { Drafted } from "../editor/panel/inputs";
import { Hint, Markdown, Said } from "../ui/parts";
import { describe, type Place } from "./places";
import { Reviewers } from "./Reviewers";
import { Composer, Thread } from "./Threads";

export type ChangeRequest = Schemas["ChangeRequest"];

interface Props {
  request: ChangeRequest;
  /** The revision on the screen, which is the one that a review is about. */
  shown: number;
  threads: Schemas["Thread"][];
  place: Place | null;
  onDone(): void;
}

function About({ request }: { request: ChangeRequest }) {
  const [me, admin] = [useMe(), useMay("admin", request.project)];
  const mine = request.state === "open" && (admin || me?.username === request.author);
  const [writing, setWriting] = useState(false);
  const change = useAction((body: Schemas["PatchedChangeRequestRequest"]) =>
    call(api.PATCH("/api/v1/requests/{id}/", { ...ifMatch(request), body })),
  );
  const save = (body: Schemas["PatchedChangeRequestRequest"]) =>
    change.mutateAsync(body).catch(() => null);
  return (
    <>
      <Said who={request.author} time={request.created}>
        {writing ? (
          <Stack gap={4}>
            <Drafted label="Title" value={request.title} commit={(title) => save({ title })} />
            <Drafted
              label="Description"
              lines
              prose
              value={request.description ?? ""}
              commit={(description) => save({ description })}
            />
          </Stack>
        ) : (
          <Markdown html={request.html} />
        )}
        {mine && (
          <Button size="compact-xs" variant="subtle" onClick={() => setWriting(!writing)}>
            {writing ? "Done" : "Edit the text"}
          </Button>
        )}
      </Said>
      {request.target && (
        <section aria-label="Values">
          <Hint>An approval covers exactly these values.</Hint>
          <Code block style={{ whiteSpace: "pre-wrap" }}>
            {JSON.stringify(request.values, null, 2)}
          </Code>
        </section>
      )}
      <Reviewers
        project={request.project}
        among={request.target ? "deployers" : "editors"}
        readOnly={!mine}
        value={request.reviewers}
        onChange={(reviewers) => save({ reviewers })}
      />
    </>
  );
}

export function Conversation({ request, shown, threads, place, onDone }: Props) {
  const me = useMe()?.username ?? "";
  const editor = useMay("editor", request.project);
  const reviewer =
    useMay(request.target ? "deployer" : "editor", request.project) && request.state === "open";
  const comment = (at: Place) => (text: string) =>
    call(
      api.POST("/api/v1/requests/{id}/threads/", {
        ...byId(request.id),
        body: { ...at, version: shown, text },
      }),
    ).then(onDone);
  const review = (verdict: "approve" | "changes") => (text: string) =>
    call(
      api.POST("/api/v1/requests/{id}/review/", {
        ...byId(request.id),
        body: { version: shown, verdict, text },
      }),
    );
  const mayApprove = reviewer && !request.contributors.includes(me);
  return (
    <aside className="column panel" aria-label="Conversation">
      <Stack className="scroll" p="sm" gap="sm" tabIndex={0}>
        <About request={request} />
        {request.reviews.map((own) => (
          <Said key={own.id} who={own.user} time={own.created}>
            <Text
              size="sm"
              fw={600}
              td={own.version === request.current ? undefined : "line-through"}
            >
              {own.verdict === "approve" ? "Approved" : "Asked for changes"}
            </Text>
            {own.version !== request.current && <Hint>Dismissed by a later revision.</Hint>}
            <Markdown html={own.html} />
          </Said>
        ))}
        {threads.map((own) => (
          <Thread key={own.id} thread={own} mayResolve={editor} />
        ))}
      </Stack>
      <div style={{ padding: 12, borderTop: "1px solid var(--line)" }}>
        {place && (
          <Composer
            key={describe(place)}
            label={`Your comment on ${describe(place)}`}
            actions={{ Comment: comment(place) }}
            focused
          >
            <Button size="compact-xs" variant="default" onClick={onDone}>
              Cancel
            </Button>
          </Composer>
        )}
        <div hidden={place !== null}>
          <Composer
            label="Write in Markdown. @name notifies someone."
            actions={{
              ...(mayApprove && {
                Approve: review("approve"),
                "Request changes": review("changes"),
              }),
              Comment: comment({}),
            }}
            wordless={["Approve", "Request changes"]}
          />
        </div>
      </div>
    </aside>
  );
}
