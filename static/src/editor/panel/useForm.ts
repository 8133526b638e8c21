import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useShallow } from "zustand/shallow";
import { api, byId, call, type Path, type Schemas } from "../../api/client";
import { type State, useEditor, useSession } from "../session";

export type FormField = Schemas["FormField"];

function pathOf({ selected, graph, outline, subject }: State): Path {
  const box = selected.size === 1 ? graph?.boxes.get([...selected][0] ?? "") : undefined;
  return box && outline ? (box.path ?? [...outline.nodes, box.node.name]) : subject;
}

/** The form of whatever is selected. `current` is false while an older one is still shown. */
export function useForm() {
  const session = useSession();
  const path = useEditor(useShallow(pathOf));
  const revision = useEditor((state) => state.draft?.revision);
  useEditor(useShallow(({ target, lens, inputs }) => [target, lens, inputs]));
  const file = useEditor(({ draft, file, template }) =>
    draft?.picture.files.some((own) => own.path === file && own.role === "environment")
      ? file
      : template,
  );
  const query = useQuery({
    queryKey: session.formKey(revision, file, path),
    queryFn: async () => {
      const body = { ...session.where(file), path };
      const [subject] = session.state.selected;
      return {
        file,
        subject,
        form: await call(
          api.POST("/api/v1/drafts/{id}/form/", { ...byId(session.design.id), body }),
        ),
      };
    },
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  return {
    form: query.data?.form,
    file: query.data?.file ?? file,
    /** Stays the same through a rename. */
    identity: [query.data?.file, query.data?.subject ?? query.data?.form.path].join("\n"),
    current: !query.isPlaceholderData,
    error: query.error,
  };
}
