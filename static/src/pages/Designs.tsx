import {
  Anchor,
  Badge,
  Button,
  Card,
  Group,
  Modal,
  SimpleGrid,
  Stack,
  Table,
  Text,
  Textarea,
  TextInput,
  Title,
} from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { ClipboardPaste, FileUp, FolderUp, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, byId, call, multipart, type Upload } from "../api/client";
import { useAction, useMay } from "../api/queries";
import { ask, confirm } from "../ui/dialogs";
import { droppedFiles, pickFiles } from "../ui/files";
import { counted, Failure, Hint, IconButton, when } from "../ui/parts";
import { withSecrets } from "../ui/secrets";
import { useFrameProject } from "./Frame";
import { PAGE, Pager } from "./Pager";

type Source = {
  uploads?: Upload[];
  text?: string;
  example?: string;
  name?: string;
  dialect?: "hot" | "tosca";
};

function Start({ project }: { project: number }) {
  const navigate = useNavigate();
  const [over, setOver] = useState(false);
  const [pasted, setPasted] = useState<string | null>(null);
  const examples = useQuery({
    queryKey: ["examples"],
    queryFn: () => call(api.GET("/api/v1/examples/")),
  }).data;
  const create = useAction(
    ({ uploads, ...fields }: Source) =>
      withSecrets((handling) =>
        call(
          api.POST(
            "/api/v1/designs/",
            uploads
              ? multipart(uploads, { project, ...handling })
              : { body: { project, ...fields, ...handling } },
          ),
        ),
      ),
    { quiet: true, onSuccess: (made) => made && navigate(`/designs/${made.id}`) },
  );
  const bring = (uploads: Upload[]) => uploads.length > 0 && create.mutate({ uploads });
  const blank = async (dialect: Source["dialect"]) => {
    const name = await ask({ title: "New design", label: "Name", action: "Create" });
    if (name) create.mutate({ name, dialect });
  };
  const hover = (event: React.DragEvent) => {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") droppedFiles(event.dataTransfer).then(bring);
  };
  return (
    <>
      <section
        className="dropzone"
        aria-label="Import"
        data-over={over}
        onDragOver={hover}
        onDragLeave={hover}
        onDrop={hover}
      >
        <Text fw={600}>Drop templates, a folder, a zip or a CSAR here</Text>
        <Hint>They open as they are. Comments, order and formatting stay.</Hint>
        <Group justify="center" mt="md" gap="xs">
          <Button
            leftSection={<FileUp size={16} />}
            loading={create.isPending}
            onClick={() => pickFiles().then(bring)}
          >
            Choose files
          </Button>
          <Button
            variant="default"
            leftSection={<FolderUp size={16} />}
            onClick={() => pickFiles({ folder: true }).then(bring)}
          >
            Choose a folder
          </Button>
          <Button
            variant="default"
            leftSection={<ClipboardPaste size={16} />}
            onClick={() => setPasted("")}
          >
            Paste
          </Button>
          <Button variant="default" leftSection={<Plus size={16} />} onClick={() => blank("hot")}>
            Start empty HOT
          </Button>
          <Button variant="default" leftSection={<Plus size={16} />} onClick={() => blank("tosca")}>
            Start empty TOSCA
          </Button>
        </Group>
      </section>
      {pasted === null && <Failure error={create.error} />}
      <SimpleGrid cols={{ base: 1, sm: 2, md: 3 }}>
        {examples?.map((own) => (
          <Card
            key={own.id}
            component="button"
            withBorder
            ta="left"
            style={{ cursor: "pointer" }}
            onClick={() => create.mutate({ example: own.id })}
          >
            <span className="faint">Example · {counted(own.resources, "resource")}</span>
            <b>{own.name}</b>
            <Text span size="sm" c="dimmed">
              {own.description}
            </Text>
          </Card>
        ))}
      </SimpleGrid>
      <Modal
        title="Paste a template"
        opened={pasted !== null}
        onClose={() => setPasted(null)}
        closeOnClickOutside={false}
        size="xl"
      >
        <Stack>
          <Textarea
            className="mono"
            aria-label="Template"
            rows={20}
            data-autofocus
            value={pasted ?? ""}
            onChange={(event) => setPasted(event.target.value)}
          />
          <Failure error={create.error} />
          <Button disabled={!pasted} onClick={() => create.mutate({ text: pasted ?? "" })}>
            Import
          </Button>
        </Stack>
      </Modal>
    </>
  );
}

export function Designs() {
  const project = useFrameProject().id;
  const [editor, admin] = [useMay("editor", project), useMay("admin", project)];
  const [page, setPage] = useState(1);
  const [words, setWords] = useState("");
  const [q] = useDebouncedValue(words, 150);
  const query = { project, q, limit: PAGE, offset: (page - 1) * PAGE };
  const { data } = useQuery({
    queryKey: ["designs", query],
    queryFn: () => call(api.GET("/api/v1/designs/", { params: { query } })),
    placeholderData: (old) => old,
  });
  const remove = useAction((id: number) => call(api.DELETE("/api/v1/designs/{id}/", byId(id))));
  return (
    <Stack>
      <Title order={1} size="h2">
        Designs
      </Title>
      {editor && <Start project={project} />}
      {(q || words || Boolean(data?.count)) && (
        <TextInput
          type="search"
          aria-label="Search designs"
          placeholder="Search by name, tag, owner or resource type"
          value={words}
          onChange={({ target }) => {
            setWords(target.value);
            setPage(1);
          }}
        />
      )}
      {data?.count === 0 && (q || !editor) && (
        <Text c="dimmed">{q ? "Nothing matches." : "This project has no designs yet."}</Text>
      )}
      <Table highlightOnHover>
        <Table.Tbody>
          {data?.results.map((design) => (
            <Table.Tr key={design.id}>
              <Table.Td>
                <Anchor component={Link} to={`/designs/${design.id}`} fw={600}>
                  {design.name}
                </Anchor>
              </Table.Td>
              <Table.Td>
                {design.tags.map((tag) => (
                  <Badge key={tag} variant="default" tt="none" mr={4}>
                    {tag}
                  </Badge>
                ))}
              </Table.Td>
              <Table.Td>{design.owner}</Table.Td>
              <Table.Td className="faint">
                Version {design.head_number} · {when(design.updated)}
              </Table.Td>
              <Table.Td w={40}>
                {admin && (
                  <IconButton
                    icon={Trash2}
                    label={`Delete ${design.name}`}
                    onClick={async () =>
                      (await confirm(
                        `${design.name} is deleted for everyone, with all its versions and drafts.`,
                        "Delete",
                      )) && remove.mutate(design.id)
                    }
                  />
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Pager count={data?.count} page={page} onChange={setPage} />
    </Stack>
  );
}
