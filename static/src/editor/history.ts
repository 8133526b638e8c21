import type { ChangeSet } from "@codemirror/state";

/** What takes one step back, in every file that it touched. */
export interface Step {
  changes: Map<string, ChangeSet>;
  /** Files that the step created, which undoing it deletes. */
  created: string[];
}

const PAUSE_MS = 700;
const MOST_STEPS = 500;

/** One history for the text, the canvas and the panels. */
export class History {
  past: Step[] = [];
  future: Step[] = [];
  private typing: { file: string; at: number } | null = null;

  record(step: Step) {
    this.past = [...this.past.slice(-MOST_STEPS), step];
    this.future = [];
    this.typing = null;
  }

  /** Keystrokes with no pause between them are one step. */
  recordTyping(file: string, inverse: ChangeSet) {
    const joins = this.typing?.file === file && Date.now() - this.typing.at < PAUSE_MS;
    const earlier = joins ? this.past.pop()?.changes.get(file) : undefined;
    this.record({
      changes: new Map([[file, earlier ? inverse.compose(earlier) : inverse]]),
      created: [],
    });
    this.typing = { file, at: Date.now() };
  }

  /** `apply` carries a step out, and returns the step that reverses it. */
  travel(direction: "undo" | "redo", apply: (step: Step) => Step) {
    const [from, to] = direction === "undo" ? [this.past, this.future] : [this.future, this.past];
    const step = from.pop();
    if (step) to.push(apply(step));
    this.typing = null;
  }

  clear() {
    [this.past, this.future, this.typing] = [[], [], null];
  }
}
