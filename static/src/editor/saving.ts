import { ApiError, api, byId, call, type Schemas } from "../api/client";
import { queries } from "../api/queries";
import { ask, confirm, tell } from "../ui/dialogs";
import { type Handling, withSecrets } from "../ui/secrets";
import type { Session } from "./session";

export type Choices = Record<string, Schemas["ChoiceRequest"]>;

/** False if there are conflicts, which are then shown. */
export async function merge(session: Session, choices: Choices = {}): Promise<boolean> {
  await session.settle();
  const body = { revision: session.sync.revision, choices };
  const conflicts = await call(
    api.POST("/api/v1/drafts/{id}/merge/", { ...byId(session.design.id), body }),
  );
  session.set({ conflicts });
  if (conflicts.length) return false;
  await session.restart();
  tell("Their changes are now in your draft.");
  return true;
}

/** Sends the draft somewhere, after any merge or decision on secrets that this needs. */
export async function submit<T>(
  session: Session,
  send: (body: Handling & { revision: number }) => Promise<T>,
): Promise<{ sent: T } | null> {
  await session.settle();
  try {
    const done = await withSecrets(async (handling) => ({
      sent: await send({ ...handling, revision: session.sync.revision }),
    }));
    await Promise.all([session.sync.look(), queries.invalidateQueries()]);
    return done;
  } catch (error) {
    if (!(error instanceof ApiError && error.body.code === "behind")) throw error;
    return (await confirm(error.message, "Merge and go on")) && (await merge(session))
      ? submit(session, send)
      : null;
  }
}

export async function saveVersion(session: Session): Promise<boolean> {
  const message = await ask({
    title: "Save a version",
    label: "What changed?",
    action: "Save",
    optional: true,
  });
  if (message === null) return false;
  const design = session.design.id;
  const done = await submit(session, (body) =>
    call(api.POST("/api/v1/versions/", { body: { ...body, design, message } })),
  );
  if (done) tell(`Saved version ${done.sent.number}.`);
  return done !== null;
}

export async function revise(session: Session) {
  const id = session.state.draft?.request ?? 0;
  if (
    await submit(session, (body) =>
      call(api.POST("/api/v1/requests/{id}/revise/", { ...byId(id), body })),
    )
  )
    tell(`Request #${id} has a new revision.`);
}
