import { ActionIcon, Kbd, Menu, Modal, Table, Text } from "@mantine/core";
import { getHotkeyHandler, useWindowEvent } from "@mantine/hooks";
import { Spotlight, type SpotlightActionData } from "@mantine/spotlight";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../ui/parts";
import {
  available,
  COMMANDS,
  type Command,
  type CommandName,
  keyLabel,
  perform,
  search,
} from "./commands";
import { useEditor, useSession } from "./session";

const ALL: Command[] = Object.values(COMMANDS);

export function CommandButton({
  name,
  ...rest
}: {
  name: CommandName;
  icon: LucideIcon;
  active?: boolean;
}) {
  const session = useSession();
  const command: Command = COMMANDS[name];
  return <IconButton {...rest} label={command.label} onClick={() => perform(command, session)} />;
}

function Items({ names }: { names: CommandName[] }) {
  const session = useSession();
  const commands = names
    .map((name): Command => COMMANDS[name])
    .filter((own) => available(own, session));
  return commands.map((own) => (
    <Menu.Item
      key={own.label}
      onClick={() => perform(own, session)}
      rightSection={
        own.keys && (
          <span className="faint" aria-hidden>
            {keyLabel(own.keys)}
          </span>
        )
      }
    >
      {own.label}
    </Menu.Item>
  ));
}

export function CommandMenu({
  label,
  names,
  children,
}: {
  label: string;
  names: CommandName[];
  children?: ReactNode;
}) {
  return (
    <Menu position="bottom-end" shadow="md" returnFocus={false}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={label}>
          <Ellipsis size={17} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Items names={names} />
        {children}
      </Menu.Dropdown>
    </Menu>
  );
}

/** Where a key or a paste belongs to a field or a dialog, and not to the canvas. */
function ownerOf(event: Event) {
  const target = event.target as HTMLElement;
  // A dialog takes a moment to get the focus, and what is typed meanwhile is no command.
  if (
    search.getState().opened ||
    document.querySelector("[role=dialog]") ||
    target.closest?.("[role=menu]") ||
    target.matches?.("textarea, select, input:not([type=radio])")
  )
    return "field";
  return target.isContentEditable ? "text" : "page";
}

export function Keyboard() {
  const session = useSession();
  useWindowEvent("keydown", (event) => {
    const owner = ownerOf(event);
    const usable = ALL.filter((own) => {
      const here =
        owner === "page" || (own.anywhere && (owner === "text" || !own.keys?.endsWith("Z")));
      return own.keys && here && available(own, session);
    });
    const options = (keys = "") => ({ usePhysicalKeys: keys.includes("Digit") });
    getHotkeyHandler(
      usable.map((own) => [own.keys ?? "", () => perform(own, session), options(own.keys)]),
    )(event);
  });
  useWindowEvent("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (text && session.editable && ownerOf(event) === "page") session.run({ op: "paste", text });
  });
  return null;
}

export function CommandPalette() {
  const session = useSession();
  const [actions, setActions] = useState<SpotlightActionData[]>([]);
  const gather = () => {
    const { graph, draft } = session.state;
    setActions(
      [
        ...[...(graph?.boxes.values() ?? [])].map(({ id, node }) => ({
          id,
          label: node.name,
          description: node.type,
          onClick: () => session.select([id], "elsewhere"),
        })),
        ...(draft?.picture.files ?? []).map(({ path, role }) => ({
          id: `file:${path}`,
          label: path,
          description: role,
          onClick: () => session.open(path),
        })),
      ].toSpliced(
        0,
        0,
        ...ALL.filter((own) => own !== COMMANDS.palette && available(own, session)).map((own) => ({
          id: own.label,
          label: own.label,
          description: own.keys ? keyLabel(own.keys) : "",
          onClick: () => perform(own, session),
        })),
      ),
    );
  };
  const label = "Search commands, resources and files";
  return (
    <Spotlight
      store={search}
      actions={actions}
      onSpotlightOpen={gather}
      shortcut={null}
      limit={9}
      nothingFound="Nothing matches."
      searchProps={{ placeholder: label, "aria-label": label }}
    />
  );
}

const LINES = [
  ["", "refers to it"],
  ["6 4", "only waits for it (depends_on)"],
  ["1.5 4", "waits for it because Heat adds that itself"],
  ["9 3 2 3", "refers to it under a condition"],
];

export function KeysDialog() {
  const session = useSession();
  const opened = useEditor((state) => state.dialog === "keys");
  return (
    <Modal
      title="Keys and legend"
      opened={opened}
      onClose={() => session.set({ dialog: null })}
      size="lg"
    >
      {LINES.map(([dash, meaning]) => (
        <Text key={meaning} size="sm">
          <svg width={64} height={10} aria-hidden>
            <path
              d="M0 5H54l-6 -3m6 3l-6 3"
              fill="none"
              stroke="currentColor"
              strokeDasharray={dash}
            />
          </svg>
          {meaning}
        </Text>
      ))}
      <Text size="sm" my="sm">
        Shift-click or Shift-drag selects several. Tab moves between nodes, Enter selects one, and
        the arrows move it. In the text, F12 or Ctrl-click goes to a definition, and Escape then Tab
        leaves.
      </Text>
      <Table verticalSpacing={3}>
        <Table.Tbody>
          {ALL.filter((own) => own.keys).map((own) => (
            <Table.Tr key={own.label}>
              <Table.Td>{own.label}</Table.Td>
              <Table.Td>
                <Kbd>{keyLabel(own.keys ?? "")}</Kbd>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Modal>
  );
}
