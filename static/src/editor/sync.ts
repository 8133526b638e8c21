import { type ChangeSet, Text } from "@codemirror/state";
import { ApiError, api, call, type Operation, type Schemas } from "../api/client";
import { Buffer, between, toText } from "./buffers";
import { History, type Step } from "./history";
import { Rescue } from "./rescue";

export type DraftState = Schemas["DraftState"];
export type Status = "saved" | "saving" | "offline" | "refused";

export interface Watcher {
  /** Which picture to ask for. */
  view(): { file: string; known: string; node?: string; target?: number };
  onState(state: DraftState): void;
  onStatus(status: Status, problem: string): void;
  /** The text changed other than by typing. */
  onText(file: string, changes: ChangeSet): void;
}

const RETRY_MS = 2000;

/** The browser owns the text. This keeps the server's draft in step, one request at a time. */
export class Sync {
  readonly buffers = new Map<string, Buffer>();
  readonly history = new History();
  revision = -1;
  private request = "";
  private doomed = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();
  private timer = 0;
  private closed = false;
  private readonly rescue: Rescue;
  private readonly tabs: BroadcastChannel;

  constructor(
    readonly design: number,
    user: number,
    private readonly watcher: Watcher,
  ) {
    this.rescue = new Rescue(user, design);
    this.tabs = new BroadcastChannel(`draft:${user}:${design}`);
    this.tabs.onmessage = () => this.later(300, () => this.reload());
  }

  get dirty() {
    return this.doomed.size > 0 || [...this.buffers.values()].some((buffer) => buffer.dirty);
  }

  open() {
    return this.inTurn(async () => {
      const state = await this.load();
      for await (const left of this.rescue.abandoned()) {
        for (const [file, buffer] of left.buffers) {
          if (left.request === state.last_request) buffer.arrived();
          const mine = this.bufferOf(file);
          buffer.receive(between(buffer.synced, mine.text));
          this.change(file, buffer.unsent);
        }
        this.keep();
      }
      if (this.dirty) this.schedule();
    });
  }

  close() {
    this.keep();
    this.flush()
      .catch(() => {})
      .finally(() => this.rescue.close());
    this.closed = true;
    this.tabs.onmessage = null;
  }

  keep() {
    this.rescue.keep(this.request, this.buffers);
  }

  typed(file: string, changes: ChangeSet) {
    const buffer = this.bufferOf(file);
    this.history.recordTyping(file, changes.invert(buffer.text));
    buffer.edit(changes);
    this.schedule();
  }

  travel(direction: "undo" | "redo") {
    this.history.travel(direction, (step) => {
      const back: Step = { changes: new Map(), created: step.created };
      for (const [file, changes] of step.changes) {
        back.changes.set(file, changes.invert(this.bufferOf(file).text));
        this.change(file, changes);
      }
      for (const file of step.created) {
        if (direction === "undo") this.doomed.add(file);
        else this.doomed.delete(file);
      }
      return back;
    });
    this.schedule();
  }

  /** Resolves when the server has all that was typed so far. */
  flush() {
    return this.inTurn(() => this.sendTyping());
  }

  reload() {
    return this.inTurn(async () => {
      await this.load();
      await this.sendTyping();
    });
  }

  /** Ask for the picture again, as the view has changed. */
  look() {
    return this.inTurn(async () => {
      await this.sendTyping();
      const state = await call(api.GET("/api/v1/drafts/{id}/picture/", this.query()));
      if (state.revision === this.revision) this.watcher.onState(state);
      else await this.load();
    });
  }

  /** `steps` is called once the server has the typing, so it can use fresh offsets. */
  run(steps: () => Operation[], confirmed: boolean) {
    return this.inTurn(async () => {
      await this.sendTyping();
      this.watcher.onStatus("saving", "");
      try {
        return await this.apply(steps(), confirmed);
      } finally {
        this.watcher.onStatus(this.dirty ? "saving" : "saved", "");
      }
    });
  }

  private async apply(operations: Operation[], confirmed: boolean) {
    const state = await this.post(operations, confirmed).catch(async (error) => {
      // After no answer, it may have been applied.
      if (error.body.code === "conflict" || error.status === 0) await this.load().catch(() => {});
      throw error;
    });
    const step: Step = { changes: new Map(), created: [] };
    const gone = [...this.buffers.keys()].some((file) => state.texts && !(file in state.texts));
    for (const [file, splices] of gone ? [] : Map.groupBy(state.splices, (own) => own.file)) {
      if (!this.buffers.has(file)) step.created.push(file);
      const buffer = this.bufferOf(file);
      const before = buffer.text;
      const seen = buffer.receive(buffer.changesOf(splices));
      step.changes.set(file, seen.invert(before));
      this.watcher.onText(file, seen);
    }
    if (step.changes.size) this.history.record(step);
    this.accept(state);
    return state;
  }

  private bufferOf(file: string): Buffer {
    const buffer = this.buffers.get(file) ?? new Buffer(Text.empty);
    this.buffers.set(file, buffer);
    return buffer;
  }

  private change(file: string, changes: ChangeSet) {
    this.bufferOf(file).edit(changes);
    this.watcher.onText(file, changes);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private later(milliseconds: number, work: () => Promise<unknown>) {
    clearTimeout(this.timer);
    if (!this.closed) this.timer = window.setTimeout(() => work().catch(() => {}), milliseconds);
  }

  private schedule() {
    this.watcher.onStatus("saving", "");
    // Keystrokes that come while a request is out go together in the next one.
    this.flush().catch(() => {});
  }

  private query() {
    return { params: { path: { id: this.design }, query: this.watcher.view() } };
  }

  private async load() {
    const state = await call(api.GET("/api/v1/drafts/{id}/", this.query()));
    // Its reply was lost, but the last request did arrive.
    if (this.request && state.last_request === this.request) this.arrived();
    this.accept(state);
    return state;
  }

  private async post(operations: Operation[], confirmed: boolean) {
    this.request = Math.random().toString(36).slice(2);
    const body = {
      ...this.watcher.view(),
      revision: this.revision,
      request: this.request,
      operations,
      confirmed,
    };
    const state = await call(
      api.POST("/api/v1/drafts/{id}/edits/", { params: { path: { id: this.design } }, body }),
    );
    this.tabs.postMessage(state.revision);
    return state;
  }

  private arrived() {
    for (const buffer of this.buffers.values()) buffer.arrived();
  }

  private async sendTyping() {
    try {
      // A request that got no answer is not sent again before asking whether it arrived.
      if ([...this.buffers.values()].some((own) => !own.sending.empty)) await this.load();
      for (let tries = 0; this.dirty; tries++) {
        const doomed = [...this.doomed];
        const splices = [...this.buffers].flatMap(([file, buffer]) => buffer.send(file));
        const deletions = doomed.map((file): Operation => ({ op: "delete_file", file }));
        try {
          const state = await this.post([...splices, ...deletions], false);
          this.arrived();
          for (const file of doomed) this.doomed.delete(file);
          this.accept(state);
          break;
        } catch (error) {
          if (!(error instanceof ApiError && error.body.code === "conflict") || tries > 5)
            throw error;
          await this.load();
        }
      }
    } catch (error) {
      const { status, message } = error as ApiError;
      const passing = status === 0 || status === 429 || status >= 500;
      this.keep();
      this.watcher.onStatus(passing ? "offline" : "refused", message);
      if (passing) this.later(RETRY_MS, () => this.flush());
      throw error;
    }
    if (!this.dirty) this.keep();
    this.watcher.onStatus(this.dirty ? "saving" : "saved", "");
  }

  private accept(state: DraftState) {
    this.revision = state.revision;
    const texts = state.texts;
    for (const file of texts ? new Set([...this.buffers.keys(), ...Object.keys(texts)]) : []) {
      const [known, theirs] = [this.buffers.get(file), texts?.[file]];
      if (theirs === undefined && !known?.dirty) {
        this.buffers.delete(file);
        this.doomed.delete(file);
        if (known?.text.length) this.history.clear();
      } else if (!known) {
        this.buffers.set(file, new Buffer(toText(theirs ?? "")));
      } else if (theirs === undefined) {
        // Deleted elsewhere while it was being typed in: it is sent again, whole.
        const again = new Buffer(Text.empty);
        again.edit(between(Text.empty, known.text));
        this.buffers.set(file, again);
      } else {
        const changes = between(known.synced, toText(theirs));
        this.watcher.onText(file, known.receive(changes));
        if (!changes.empty) this.history.clear();
      }
    }
    this.watcher.onState(state);
  }
}
