import { useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { api, call } from "../api/client";
import { applyChange } from "./diagram";

/** What a canvas needs to show a saved version. */
export function useVersion(id: number) {
  const load = useCallback(
    async (file: string) => {
      const picture = await call(
        api.GET("/api/v1/versions/{id}/picture/", { params: { path: { id }, query: { file } } }),
      );
      return { ...picture, graph: picture.graph && applyChange(null, picture.graph) };
    },
    [id],
  );
  const loadNested = useCallback(async (file: string) => (await load(file)).graph, [load]);
  const { data, error } = useQuery({
    queryKey: ["picture", id],
    queryFn: () => load(""),
    staleTime: "static",
    structuralSharing: false,
  });
  return { picture: data, error, loadNested };
}
