import { setDiagnostics } from "@codemirror/lint";
import { Annotation, type ChangeSet } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { Text } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { api, byId, call } from "../../api/client";
import { offsetOf, toPoints } from "../buffers";
import { useForm } from "../panel/useForm";
import { type Session, useEditor, useSession } from "../session";
import { assistance } from "./assistance";
import { basics, choose } from "./setup";

const received = Annotation.define<boolean>();

/** The canvas and the panel follow the cursor. */
async function selectAtCursor(session: Session, view: EditorView, file: string) {
  if (file !== session.state.template) return;
  await session.sync.flush();
  const { doc, selection } = view.state;
  const line = doc.lineAt(selection.main.head);
  // In the indentation, the cursor means what the line starts with.
  const offset = toPoints(doc, Math.max(selection.main.head, line.from + line.text.search(/\S/)));
  const body = { ...session.where(), offset };
  const form = await call(
    api.POST("/api/v1/drafts/{id}/form/", { ...byId(session.design.id), body }),
  );
  if (view.hasFocus) session.inspect(form.path, "text");
}

function createView(session: Session, file: string, isYaml: boolean, parent: HTMLElement) {
  let timer = 0;
  const listen = (update: ViewUpdate) => {
    for (const { docChanged, changes } of update.transactions.filter(
      (own) => !own.annotation(received),
    )) {
      if (docChanged) session.sync.typed(file, changes);
    }
    if (!update.selectionSet) return;
    clearTimeout(timer);
    // While the text is broken there is nothing to select, and the problem is already shown.
    timer = window.setTimeout(
      () => selectAtCursor(session, view, file).catch(() => {}),
      update.docChanged ? 400 : 150,
    );
  };
  const view: EditorView = new EditorView({
    parent,
    doc: session.sync.buffers.get(file)?.text,
    extensions: [
      basics(file, isYaml, session.editable),
      isYaml ? assistance(session, file) : [],
      EditorView.updateListener.of(listen),
    ],
  });
  session.onText = (changed: string, changes: ChangeSet) => {
    if (changed !== file || changes.empty) return;
    let end = 0;
    changes.iterChangedRanges((_a, _b, _c, to) => (end = to));
    const follow = view.hasFocus && { selection: { anchor: end }, scrollIntoView: true };
    view.dispatch({ changes, annotations: received.of(true), ...follow });
  };
  return view;
}

export function TextPane() {
  const session = useSession();
  const file = useEditor((state) => state.file);
  const entry = () => session.state.draft?.picture.files.find((own) => own.path === file);
  const isText = useEditor(() => entry()?.is_text);
  const isYaml = useEditor(() => entry()?.role !== "file");
  const diagnostics = useEditor((state) => state.draft?.picture.diagnostics);
  const notes = useEditor((state) => state.notes);
  const jump = useEditor((state) => state.jump);
  const { form, current } = useForm();
  const holder = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView | null>(null);

  useEffect(() => {
    if (!holder.current || !isText) return;
    const own = createView(session, file, isYaml, holder.current);
    setView(own);
    return () => {
      session.onText = () => {};
      own.destroy();
    };
  }, [session, file, isText, isYaml]);

  useEffect(() => {
    // These describe an older text. The editor keeps moving the last ones until the next reply.
    if (!view || !diagnostics || session.sync.buffers.get(file)?.dirty) return;
    const { doc } = view.state;
    const shown = diagnostics
      .filter((own) => own.file === file && (notes || own.severity !== "info"))
      .map((own) => {
        const from = offsetOf(doc, own.line, own.column);
        const actions =
          own.fix && session.editable
            ? [{ name: own.fix.title, apply: () => session.fix(own) }]
            : [];
        const to = Math.max(from, offsetOf(doc, own.end_line, own.end_column));
        return {
          from,
          to,
          severity: own.severity,
          message: own.message,
          source: own.rule,
          actions,
        };
      });
    view.dispatch(setDiagnostics(view.state, shown));
  }, [view, diagnostics, notes, file, session]);

  const [line, last] = form?.path.length ? [form.line, form.end_line] : [0, 0];
  useEffect(() => {
    if (!view || !current) return;
    const { doc } = view.state;

    const scroll = line && session.state.origin !== "text" && !view.hasFocus;
    const reveal = scroll
      ? [EditorView.scrollIntoView(offsetOf(doc, line, 1), { y: "start", yMargin: 80 })]
      : [];
    view.dispatch({ effects: [choose.of(line ? [line, last] : null), ...reveal] });
  }, [view, line, last, current, session]);

  useEffect(() => {
    if (!view?.dom.isConnected || jump?.file !== file) return;
    const anchor = offsetOf(view.state.doc, jump.line, jump.column);
    view.focus();
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    session.set({ jump: null });
  }, [view, jump, file, session]);

  return (
    <section className="column grow" aria-label="Text">
      <div className="strip">
        <span className="clip">{file}</span>
      </div>
      {isText ? (
        <div className="text" ref={holder} />
      ) : (
        <Text p="md" c="dimmed">
          This file is not text. It is kept and deployed as it is.
        </Text>
      )}
    </section>
  );
}
