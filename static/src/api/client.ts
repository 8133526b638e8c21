import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Diagnostic = Schemas["Diagnostic"];
export type Operation = Schemas["OperationRequest"];
export type Path = (string | number)[];

interface Failure {
  detail?: string;
  code?: string;
  fields?: Record<string, string>;
  diagnostics?: Diagnostic[];
  secrets?: Schemas["Exposure"][];
}

export class ApiError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(
    readonly status: number,
    readonly body: Failure,
  ) {
    super(body.detail ?? `The server answered ${status}.`);
  }
}

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    const token = document.cookie.match(/(?:^|; )hotplate_csrf=([^;]*)/)?.[1];
    request.headers.set("X-CSRFToken", token ?? "");
  },
});

type Reply<T> = { data?: T; error?: unknown; response: Response };

/** The reply's data, or an ApiError. */
export async function call<T>(request: Promise<Reply<T>>): Promise<T> {
  const reply = await request.catch(() => {
    throw new ApiError(0, { detail: "The server cannot be reached." });
  });
  if (reply.response.ok) return reply.data as T;
  const body = typeof reply.error === "object" ? (reply.error as Failure) : {};
  if (reply.response.status === 401) body.detail = "You are signed out. Reload to sign in.";
  if (reply.response.status === 413) body.detail = "That is too large to send.";
  throw new ApiError(reply.response.status, body);
}

export const byId = (id: number) => ({ params: { path: { id } } });

export const ifMatch = ({ id, etag }: { id: number; etag: string }) => ({
  params: { path: { id }, header: { "If-Match": etag } },
});

export interface Upload {
  path: string;
  file: File;
}

/** Options that send files, and other fields, as a form. */
export function multipart(
  uploads: Upload[],
  fields: Record<string, string | number | boolean> = {},
) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, String(value));
  for (const { path, file } of uploads) {
    form.append("files", file);
    form.append("paths", path);
  }
  return { body: {} as never, bodySerializer: () => form };
}
