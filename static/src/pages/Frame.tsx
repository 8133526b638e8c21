import {
  Badge,
  Button,
  Container,
  Menu,
  NativeSelect,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { Moon, Sun } from "lucide-react";
import { Link, NavLink, Outlet, useOutletContext } from "react-router";
import type { Schemas } from "../api/client";
import { useInbox, useMe, useProject } from "../api/queries";
import { IconButton, Waiting } from "../ui/parts";

export const Home = () => (
  <Link to="/" style={{ display: "flex" }}>
    <img src="/static/icon.svg" alt="Hotplate: all designs" width={26} height={26} />
  </Link>
);

export function ThemeButton() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <IconButton
      icon={other === "dark" ? Moon : Sun}
      label={`Use the ${other} theme`}
      onClick={() => setColorScheme(other)}
    />
  );
}

export const useFrameProject = () => useOutletContext<Schemas["Project"]>();

export function Frame() {
  const me = useMe();
  const { awaiting, notices } = useInbox();
  const waiting = Math.max(awaiting?.count ?? 0, notices?.count ?? 0);
  const { projects, project, choose } = useProject();
  return (
    <>
      <header className="bar">
        <Home />
        <b>Hotplate</b>
        <nav className="grow">
          <NavLink to="/" end>
            Designs
          </NavLink>
          <NavLink to="/reviews">
            Reviews{" "}
            {waiting > 0 && (
              <Badge size="sm" circle={waiting < 10}>
                {waiting}
              </Badge>
            )}
          </NavLink>
          <NavLink to="/deployments">Deployments</NavLink>
          <NavLink to="/targets">Targets</NavLink>
          <NavLink to="/settings">Settings</NavLink>
          {project?.role === "admin" && <NavLink to="/audit">Audit</NavLink>}
        </nav>
        {projects && projects.length > 1 && (
          <NativeSelect
            size="xs"
            aria-label="Project"
            value={project?.id}
            data={projects.map((own) => ({ value: String(own.id), label: own.name }))}
            onChange={(event) => choose(Number(event.target.value))}
          />
        )}
        <ThemeButton />
        <Menu position="bottom-end" shadow="md">
          <Menu.Target>
            <Button size="xs" variant="default">
              {me?.username ?? "Account"}
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item component="a" href="/api/v1/docs/">
              API reference
            </Menu.Item>
            <Menu.Item component="a" href="/accounts/password/">
              Change password
            </Menu.Item>
            <Menu.Item component="a" href="/accounts/logout/">
              Sign out
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </header>
      <Container component="main" size="lg" py="xl">
        {project ? (
          <Outlet key={project.id} context={project} />
        ) : projects ? (
          <Text>You are in no project yet. Ask an administrator to add you to one.</Text>
        ) : (
          <Waiting />
        )}
      </Container>
    </>
  );
}
