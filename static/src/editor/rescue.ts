import { ChangeSet } from "@codemirror/state";
import { Buffer, toText } from "./buffers";

interface Kept {
  request: string;
  files: Record<string, { synced: string; sending: unknown; unsent: unknown }>;
}

/** Text that has not reached the server, kept in this browser across a reload or a closed tab. */
export class Rescue {
  private readonly prefix: string;
  private readonly key: string;
  private release = () => {};

  constructor(user: number, design: number) {
    this.prefix = `unsent:${user}:${design}:`;
    this.key = this.prefix + Math.random().toString(36).slice(2);
    // While a tab holds its lock, no other tab takes its text.
    navigator.locks?.request(this.key, () => new Promise<void>((done) => (this.release = done)));
  }

  keep(request: string, buffers: Map<string, Buffer>) {
    const dirty = [...buffers].filter(([, buffer]) => buffer.dirty);
    if (dirty.length === 0) return localStorage.removeItem(this.key);
    const files = dirty.map(([file, { synced, sending, unsent }]) => [
      file,
      { synced: synced.toString(), sending, unsent },
    ]);
    try {
      localStorage.setItem(this.key, JSON.stringify({ request, files: Object.fromEntries(files) }));
    } catch {
      // Storage is full. The page still warns before it is left.
    }
  }

  /** What tabs that are now closed left behind. Each is handed out once. */
  async *abandoned(): AsyncGenerator<{ request: string; buffers: Map<string, Buffer> }> {
    const held = new Set((await navigator.locks?.query())?.held?.map((lock) => lock.name));
    for (const key of Object.keys(localStorage)) {
      if (!key.startsWith(this.prefix) || key === this.key || held.has(key)) continue;
      const kept: Kept = JSON.parse(localStorage.getItem(key) ?? "");
      const buffers = new Map<string, Buffer>();
      for (const [file, own] of Object.entries(kept.files)) {
        const buffer = new Buffer(toText(own.synced));
        buffer.sending = ChangeSet.fromJSON(own.sending);
        buffer.unsent = ChangeSet.fromJSON(own.unsent);
        buffer.text = buffer.unsent.apply(buffer.sending.apply(buffer.synced));
        buffers.set(file, buffer);
      }
      yield { request: kept.request, buffers };
      localStorage.removeItem(key);
    }
  }

  close() {
    this.release();
  }
}
