import { MultiSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, byId, call } from "../api/client";
import { useMe } from "../api/queries";

interface Props {
  project: number;
  among: "editors" | "deployers";
  value: string[];
  onChange(names: string[]): void;
  readOnly?: boolean;
}

export function Reviewers({ project, among, ...rest }: Props) {
  const me = useMe()?.username;
  const { data } = useQuery({
    queryKey: ["people", project],
    queryFn: () => call(api.GET("/api/v1/projects/{id}/people/", byId(project))),
  });
  const others = data?.[among].filter((own) => own !== me) ?? [];
  return (
    <MultiSelect
      label="Reviewers"
      searchable
      data={[...new Set([...others, ...rest.value])]}
      {...rest}
    />
  );
}
