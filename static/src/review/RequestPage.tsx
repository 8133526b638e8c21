import { Anchor, Button, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { ApiError, api, byId, call } from "../api/client";
import { useAction, useMay, useMe } from "../api/queries";
import { Home, ThemeButton } from "../pages/Frame";
import { confirm } from "../ui/dialogs";
import { StateBadge, Waiting } from "../ui/parts";
import { Comparison } from "./Comparison";
import { type ChangeRequest, Conversation } from "./Conversation";
import { Discussion, keyOf, type Place } from "./places";

const POLL_MS = 5000;

function Actions({ request, shown }: { request: ChangeRequest; shown: number }) {
  const { id, project, target, behind, obstacle } = request;
  const [me, navigate] = [useMe(), useNavigate()];
  const [editor, deployer, admin] = [
    useMay("editor", project),
    useMay("deployer", project),
    useMay("admin", project),
  ];
  const seen = { ...byId(id), body: { version: shown } };
  const edit = async (confirmed = false): Promise<unknown> => {
    try {
      await call(api.POST("/api/v1/requests/{id}/checkout/", { ...byId(id), body: { confirmed } }));
      return navigate(`/designs/${request.design}`);
    } catch (error) {
      if (!(error instanceof ApiError && error.body.code === "confirm")) throw error;
      return (await confirm(error.message)) && edit(true);
    }
  };
  const act = useAction((work: () => Promise<unknown>) => work());
  const button = (label: string, work: () => Promise<unknown>, main = false) => (
    <Button
      size="xs"
      flex="none"
      variant={main ? "filled" : "default"}
      disabled={act.isPending || (main && !behind && obstacle !== "")}
      onClick={() => act.mutate(work)}
    >
      {label}
    </Button>
  );
  if (request.state === "merged")
    return (
      deployer && (
        <Button size="xs" component={Link} to={`/designs/${request.design}?deploy`}>
          Deploy…
        </Button>
      )
    );
  if (request.state !== "open") return null;
  return (
    <>
      <span className="faint" role="status">
        {behind
          ? "The design has moved on."
          : obstacle ||
            (request.standing.approved_by.length
              ? `Approved by ${request.standing.approved_by.join(", ")}.`
              : "")}
      </span>
      {(admin || me?.username === request.author) &&
        button(
          "Close",
          async () =>
            (await confirm("It cannot be opened again.", "Close the request")) &&
            call(api.POST("/api/v1/requests/{id}/close/", byId(id))),
        )}
      {editor && !target && button("Open in the editor", edit)}
      {editor &&
        behind &&
        button(
          "Update from the newest version",
          () => call(api.POST("/api/v1/requests/{id}/update/", seen)),
          true,
        )}
      {editor &&
        !target &&
        !behind &&
        button("Merge", () => call(api.POST("/api/v1/requests/{id}/merge/", seen)), true)}
      {deployer &&
        target &&
        button(
          "Deploy",
          async () =>
            navigate(
              `/deployments/${(await call(api.POST("/api/v1/requests/{id}/deploy/", byId(id)))).id}`,
            ),
          true,
        )}
    </>
  );
}

function Opened({ request }: { request: ChangeRequest }) {
  const me = useMe()?.username;
  const threads = useQuery({
    queryKey: ["threads", request.id, request.current],
    queryFn: () => call(api.GET("/api/v1/requests/{id}/threads/", byId(request.id))),
    refetchInterval: POLL_MS,
  }).data;
  // A revision that arrives while someone reads does not slip under their approval.
  const [read, setRead] = useState({ now: request.current, base: request.base });
  const [since, setSince] = useState(0);
  const [place, setPlace] = useState<Place | null>(null);
  const discussion = useMemo(
    () => ({ talkedOf: new Set(threads?.map((own) => keyOf(own.at))), begin: setPlace }),
    [threads],
  );
  const reviewed = request.reviews.findLast((own) => own.user === me)?.version;
  const earlier = request.revisions
    .map((own) => own.id)
    .filter((id) => id < read.now)
    .sort((a, b) => a - b);
  return (
    <div className="screen">
      <title>{`${request.title} · Hotplate`}</title>
      <header className="bar">
        <Home />
        <h1>
          #{request.id} {request.title}
        </h1>
        <StateBadge state={request.state} />
        <Anchor component={Link} to={`/designs/${request.design}`} size="xs" underline="always">
          {request.design_name}
        </Anchor>
        <span className="grow" />
        {read.now === request.current ? (
          <Actions request={request} shown={read.now} />
        ) : (
          <Button size="xs" onClick={() => setRead({ now: request.current, base: request.base })}>
            Show the new revision
          </Button>
        )}
        <ThemeButton />
      </header>
      <div className="columns">
        <Discussion value={discussion}>
          <Comparison key={`${since}:${read.now}`} old={read.base} since={since} now={read.now}>
            {earlier.length > 0 && (
              <NativeSelect
                size="xs"
                aria-label="Compare with"
                value={since}
                onChange={({ target }) => setSince(Number(target.value))}
                data={[
                  { value: "0", label: "The whole change" },
                  ...earlier.map((id, at) => ({
                    value: String(id),
                    label: id === reviewed ? "Since your last review" : `Since revision ${at + 1}`,
                  })),
                ]}
              />
            )}
          </Comparison>
        </Discussion>
        <Conversation
          {...{ request, place }}
          shown={read.now}
          threads={threads ?? []}
          onDone={() => setPlace(null)}
        />
      </div>
    </div>
  );
}

export function RequestPage() {
  const id = Number(useParams().id);
  const { data, error } = useQuery({
    queryKey: ["request", id],
    queryFn: () => call(api.GET("/api/v1/requests/{id}/", byId(id))),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return data ? <Opened key={id} request={data} /> : <Waiting error={error} />;
}
