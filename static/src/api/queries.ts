import { useLocalStorage } from "@mantine/hooks";
import { MutationCache, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { complain } from "../ui/dialogs";
import { api, byId, call } from "./client";

export const queries: QueryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always" } },
  mutationCache: new MutationCache({ onSettled: () => void queries.invalidateQueries() }),
});

/** A change on the server. Unless the caller shows the failure itself, it becomes a notice. */
export function useAction<Input, Output>(
  mutationFn: (input: Input) => Promise<Output>,
  options: { onSuccess?: (output: Output) => void; quiet?: boolean; inTurn?: string } = {},
) {
  const onError = options.quiet ? undefined : complain;
  return useMutation<Output, Error, Input>({
    mutationFn,
    onSuccess: options.onSuccess,
    onError,
    scope: options.inTurn ? { id: options.inTurn } : undefined,
    networkMode: "always",
  });
}

export const useMe = () =>
  useQuery({ queryKey: ["me"], queryFn: () => call(api.GET("/api/v1/users/me/")) }).data;

export const useProjects = () =>
  useQuery({ queryKey: ["projects"], queryFn: () => call(api.GET("/api/v1/projects/")) }).data;

export const useDesign = (id: number) =>
  useQuery({
    queryKey: ["design", id],
    queryFn: () => call(api.GET("/api/v1/designs/{id}/", byId(id))),
  });

export const useTargets = (project: number) =>
  useQuery({
    queryKey: ["targets", project],
    queryFn: () => call(api.GET("/api/v1/targets/", { params: { query: { project } } })),
  }).data ?? [];

export function useInbox() {
  const awaiting = useQuery({
    queryKey: ["awaiting"],
    queryFn: () => call(api.GET("/api/v1/requests/", { params: { query: { show: "awaiting" } } })),
    refetchInterval: 30_000,
  }).data;
  const notices = useQuery({
    queryKey: ["notices"],
    queryFn: () => call(api.GET("/api/v1/notices/")),
    refetchInterval: 30_000,
  }).data;
  return { awaiting, notices };
}

export function useProject() {
  const projects = useProjects();
  const [id, choose] = useLocalStorage({
    key: "project",
    defaultValue: 0,
    getInitialValueInEffect: false,
  });
  return { projects, project: projects?.find((own) => own.id === id) ?? projects?.[0], choose };
}

const ROLES = ["viewer", "editor", "deployer", "admin"] as const;
export type Role = (typeof ROLES)[number];
export const roles: readonly Role[] = ROLES;

/** Only to leave out controls that the server would refuse. */
export function useMay(role: Role, project: number | undefined): boolean {
  const held = useProjects()?.find((own) => own.id === project)?.role;
  return held !== undefined && ROLES.indexOf(held) >= ROLES.indexOf(role);
}
