import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import {
  bracketMatching,
  foldGutter,
  HighlightStyle,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { STYLE_NONCE } from "../../ui/nonce";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: "tok-key" },
  { tag: tags.string, class: "tok-string" },
  { tag: tags.comment, class: "tok-comment" },
  { tag: tags.labelName, class: "tok-label" },
]);

/** The first and last line of what is selected, or null. */
export const choose = StateEffect.define<[number, number] | null>();
const chosenLine = Decoration.line({ class: "cm-chosen" });

const chosen = StateField.define({
  create: () => Decoration.none,
  update(old, { effects, changes, newDoc }) {
    const effect = effects.find((own) => own.is(choose));
    if (!effect) return old.map(changes);
    const [first, last] = effect.value ?? [1, 0];
    const count = Math.max(0, Math.min(last, newDoc.lines) - first + 1);
    return Decoration.set(
      Array.from({ length: count }, (_, at) => chosenLine.range(newDoc.line(first + at).from)),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** With no history of its own: undo belongs to the whole design. */
export function basics(file: string, isYaml: boolean, editable: boolean): Extension {
  return [
    EditorView.cspNonce.of(STYLE_NONCE),
    lineNumbers(),
    lintGutter(),
    foldGutter(),
    highlightSpecialChars(),
    bracketMatching(),
    search({ top: true }),
    chosen,
    isYaml ? [yaml(), syntaxHighlighting(colours)] : [],
    keymap.of([...defaultKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
    EditorState.readOnly.of(!editable),
    EditorView.contentAttributes.of({ "aria-label": `Text of ${file}`, tabindex: "0" }),
  ];
}
