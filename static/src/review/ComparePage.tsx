import { Anchor, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "react-router";
import { api, call } from "../api/client";
import { useDesign } from "../api/queries";
import { Home, ThemeButton } from "../pages/Frame";
import { Comparison } from "./Comparison";

export function ComparePage() {
  const [design = 0, old = 0, now = 0] = Object.values(useParams()).map(Number);
  const [name, navigate] = [useDesign(design).data?.name, useNavigate()];
  const versions = useQuery({
    queryKey: ["versions", design, "all"],
    queryFn: () =>
      call(api.GET("/api/v1/versions/", { params: { query: { design, limit: 1000 } } })),
  }).data?.results.map((own) => ({
    value: String(own.id),
    label: [`Version ${own.number}`, ...own.labels].join(" · "),
  }));
  return (
    <div className="screen">
      <title>{`Compare · ${name} · Hotplate`}</title>
      <header className="bar">
        <Home />
        <h1>
          <Anchor component={Link} to={`/designs/${design}`} inherit>
            {name ?? "Design"}
          </Anchor>
        </h1>
        <NativeSelect
          size="xs"
          aria-label="From"
          data={versions}
          value={old}
          onChange={({ target }) => navigate(`/compare/${design}/${target.value}/${now}`)}
        />
        to
        <NativeSelect
          size="xs"
          aria-label="To"
          data={versions}
          value={now}
          onChange={({ target }) => navigate(`/compare/${design}/${old}/${target.value}`)}
        />
        <span className="grow" />
        <ThemeButton />
      </header>
      <div className="columns">
        <Comparison key={`${old}:${now}`} old={old} now={now} />
      </div>
    </div>
  );
}
