import { diff } from "@codemirror/merge";
import { ChangeSet, Text } from "@codemirror/state";
import type { Operation, Schemas } from "../api/client";

const ASTRAL = /[\ud800-\udbff]/;
export const toText = (text: string) => Text.of(text.split("\n"));

const astral = new WeakMap<Text, boolean>();

/** Revisions share most of their pieces, so a keystroke looks at only a few. */
function hasAstral(doc: Text): boolean {
  if (!astral.has(doc))
    astral.set(doc, doc.children?.some(hasAstral) ?? ASTRAL.test(doc.toString()));
  return astral.get(doc) === true;
}

/** The server counts code points, and the browser UTF-16 units. */
export function toPoints(doc: Text, units: number): number {
  return hasAstral(doc) ? [...doc.sliceString(0, units)].length : units;
}

export function toUnits(text: string, points: number): number {
  return ASTRAL.test(text) ? [...text].slice(0, points).join("").length : points;
}

export function offsetOf(doc: Text, line: number, column: number): number {
  const own = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return Math.min(own.to, own.from + toUnits(own.text, column - 1));
}

export function between(from: Text, to: Text): ChangeSet {
  const [a, b] = [from.toString(), to.toString()];
  const changes = diff(a, b, { scanLimit: 2000 }).map((own) => ({
    from: own.fromA,
    to: own.toA,
    insert: b.slice(own.fromB, own.toB),
  }));
  return ChangeSet.of(changes, a.length);
}

/** One file: what the server has, what is on its way there, and what was typed since. */
export class Buffer {
  text: Text;
  sending: ChangeSet;
  unsent: ChangeSet;

  constructor(public synced: Text) {
    this.text = synced;
    this.sending = this.unsent = ChangeSet.empty(synced.length);
  }

  get dirty() {
    return !this.unsent.empty || !this.sending.empty;
  }

  edit(changes: ChangeSet) {
    this.text = changes.apply(this.text);
    this.unsent = this.unsent.compose(changes);
  }

  /** Start sending. The splices go last first, so that none shifts another. */
  send(file: string): Operation[] {
    this.sending = this.sending.compose(this.unsent);
    this.unsent = ChangeSet.empty(this.text.length);
    const before = this.synced;
    const splices: Operation[] = [];
    this.sending.iterChanges((from, to, _a, _b, text) => {
      const [start, end] = [toPoints(before, from), toPoints(before, to)];
      splices.unshift({ op: "splice", file, start, end, text: text.toString() });
    });
    return splices;
  }

  arrived() {
    this.synced = this.sending.apply(this.synced);
    this.sending = ChangeSet.empty(this.synced.length);
  }

  /** The server's text changed. What was typed here is carried over, and nothing is dropped. */
  receive(theirs: ChangeSet): ChangeSet {
    const mine = this.sending.compose(this.unsent);
    const seen = theirs.map(mine, true);
    this.synced = theirs.apply(this.synced);
    this.sending = ChangeSet.empty(this.synced.length);
    this.unsent = mine.map(theirs);
    this.text = seen.apply(this.text);
    return seen;
  }

  changesOf(splices: Schemas["Splice"][]): ChangeSet {
    let [doc, all] = [this.synced, ChangeSet.empty(this.synced.length)];

    for (const { start, end, text } of splices) {
      const whole = hasAstral(doc) ? doc.toString() : "";
      const step = ChangeSet.of(
        { from: toUnits(whole, start), to: toUnits(whole, end), insert: text },
        doc.length,
      );
      [doc, all] = [step.apply(doc), all.compose(step)];
    }
    return all;
  }
}
