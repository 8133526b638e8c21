import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { api, call } from "../../api/client";
import { toPoints, toUnits } from "../buffers";
import type { Session } from "../session";

/** Completion, hover help and go to definition. The server knows the language; this only asks. */
export function assistance(session: Session, file: string): Extension {
  const at = async (text: Text, position: number) => {
    await session.sync.flush();
    return session.about({ offset: toPoints(text, position) }, file);
  };
  const hintAt = async (view: EditorView, position: number) => {
    const asked = at(view.state.doc, position).then((query) =>
      call(api.GET("/api/v1/drafts/{id}/hint/", query)),
    );
    return (await asked.catch(() => null))?.hint;
  };
  const follow = (view: EditorView, position: number) => {
    hintAt(view, position).then((hint) =>
      hint?.file ? session.goTo(hint.file, hint.line) : undefined,
    );
    return true;
  };
  const complete = async (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(/\w$|(get_\w+:|type:|,) $|::$/)) return null;
    const text = context.state.doc;
    const asked = at(text, context.pos).then((query) =>
      call(api.GET("/api/v1/drafts/{id}/completions/", query)),
    );
    const found = await asked.catch(() => null);
    return (
      found && {
        from: toUnits(text.toString(), found.start),
        validFor: /^[\w:./-]*$/,
        options: found.options.map((own) => ({
          label: own.label,
          info: own.detail || undefined,
          apply: own.insert || undefined,
        })),
      }
    );
  };
  return [
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(async (view, pos) => {
      const hint = await hintAt(view, pos);
      if (!hint) return null;
      const dom = Object.assign(document.createElement("div"), { className: "cm-hint" });
      dom.append(
        Object.assign(document.createElement("b"), { textContent: hint.title }),
        ` ${hint.text}`,
      );
      return { pos, above: true, create: () => ({ dom }) };
    }),
    keymap.of([
      {
        key: "F12",
        run: (view) => follow(view, view.state.selection.main.head),
        preventDefault: true,
      },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const position = view.posAtCoords(event);
        return (event.ctrlKey || event.metaKey) && position !== null && follow(view, position);
      },
    }),
  ];
}
