import {
  Alert,
  Anchor,
  Button,
  Divider,
  Modal,
  NativeSelect,
  Stack,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Fragment, useState } from "react";
import { Link, useNavigate } from "react-router";
import { type ApiError, api, call, type Schemas } from "../api/client";
import { useAction, useTargets } from "../api/queries";
import { Reviewers } from "../review/Reviewers";
import { Failure, Hint } from "../ui/parts";
import { useEditor, useSession } from "./session";

interface ValueProps {
  input: Schemas["Input"];
  value: string;
  error?: string;
  onChange(value: string): void;
}

function Value({ input, value, error, onChange }: ValueProps) {
  const listed = input.kind === "list" ? "Part the items with commas." : "";
  const shared = {
    label: input.label,
    description:
      [input.help, listed, ...input.constraints.map((own) => `(${own})`)].join(" ").trim() ||
      undefined,
    withAsterisk: input.required,
    name: input.name,
    value,
    error,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const choices = input.kind === "boolean" ? ["true", "false"] : input.choices;
  if (input.hidden) return <TextInput {...shared} type="password" autoComplete="new-password" />;
  if (choices.length)
    return (
      <NativeSelect
        {...shared}
        data={[
          { value: "", label: input.default && `Default: ${input.default}` },
          ...new Set(choices.filter(Boolean)),
        ]}
      />
    );
  if (input.kind === "map")
    return <Textarea {...shared} className="mono" autosize placeholder={input.default || "JSON"} />;
  return (
    <>
      <TextInput
        {...shared}
        placeholder={input.default}
        list={`offered-${input.name}`}
        autoComplete="off"
      />
      <datalist id={`offered-${input.name}`}>
        {input.suggestions.map((own) => (
          <option key={own} value={own} />
        ))}
      </datalist>
    </>
  );
}

function AskForApproval({ body }: { body: Omit<Schemas["AskToDeployRequest"], "reviewers"> }) {
  const navigate = useNavigate();
  const [reviewers, setReviewers] = useState<string[]>([]);
  const ask = useAction(
    () => call(api.POST("/api/v1/requests/deployment/", { body: { ...body, reviewers } })),
    { onSuccess: ({ id }) => navigate(`/reviews/${id}`) },
  );
  return (
    <>
      <Reviewers
        project={useSession().design.project}
        among="deployers"
        value={reviewers}
        onChange={setReviewers}
      />
      <Button loading={ask.isPending} onClick={() => ask.mutate(undefined)}>
        Ask for approval
      </Button>
    </>
  );
}

function Launch({ version }: { version: number }) {
  const session = useSession();
  const navigate = useNavigate();
  const targets = useTargets(session.design.project);
  const [chosen, setChosen] = useState(session.state.target);
  const target = targets.find((own) => own.id === chosen) ?? targets[0];
  const [name, setName] = useState(
    session.design.name
      .replace(/[^\w.-]+/g, "-")
      .replace(/^[^a-z]+/i, "")
      .toLowerCase() || "stack",
  );
  const [values, setValues] = useState(new Map<string, string>());
  const inputs =
    useQuery({
      queryKey: ["inputs", version, target?.id],
      queryFn: () =>
        call(
          api.GET("/api/v1/versions/{id}/inputs/", {
            params: { path: { id: version }, query: { target: target?.id } },
          }),
        ),
      placeholderData: (old) => old,
    }).data ?? [];
  const given = Object.fromEntries([...values].filter(([, value]) => value !== ""));
  const body = { version, target: target?.id ?? 0, name, values: given };
  const deploy = useAction(() => call(api.POST("/api/v1/deployments/", { body })), {
    quiet: true,
    onSuccess: ({ id }) => navigate(`/deployments/${id}`),
  });
  const { fields = {}, diagnostics = [], code } = (deploy.error as ApiError | null)?.body ?? {};
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        deploy.mutate(undefined);
      }}
    >
      <Stack gap="sm">
        <NativeSelect
          label="Target"
          value={target?.id}
          data={targets.map((own) => ({ value: String(own.id), label: own.name }))}
          onChange={(event) => setChosen(Number(event.target.value))}
        />
        {target?.kind === "rehearsal" && (
          <Hint>
            A rehearsal checks the values and walks the order of creation. It creates nothing. To
            deploy for real,{" "}
            <Anchor component={Link} to="/targets" inherit underline="always">
              add a cloud
            </Anchor>
            .
          </Hint>
        )}
        <TextInput
          label="Stack name"
          value={name}
          error={inputs.some((own) => own.name === "name") ? undefined : fields.name}
          onChange={(event) => setName(event.target.value)}
        />
        {inputs.map((input, at) => (
          <Fragment key={input.name}>
            {input.group !== inputs[at - 1]?.group && (
              <Divider label={input.group || "Parameters"} />
            )}
            <Value
              input={input}
              value={values.get(input.name) ?? ""}
              error={fields[input.name]}
              onChange={(value) => setValues(new Map(values).set(input.name, value))}
            />
          </Fragment>
        ))}
        {diagnostics.length ? (
          <Alert color="red" title="Nothing was deployed">
            {diagnostics.slice(0, 8).map((own) => (
              <Text key={`${own.file}:${own.line}:${own.message}`} size="sm">
                {own.file}:{own.line}: {own.message}
              </Text>
            ))}
          </Alert>
        ) : (
          <Failure error={deploy.error} />
        )}
        {code === "approval" && <AskForApproval body={body} />}
        <Button
          type="submit"
          variant={code === "approval" ? "default" : "filled"}
          loading={deploy.isPending}
        >
          Deploy
        </Button>
      </Stack>
    </form>
  );
}

export function DeployDialog() {
  const session = useSession();
  const draft = useEditor((state) => (state.dialog === "deploy" ? state.draft : null));
  return (
    <Modal
      title={`Deploy version ${draft?.base_number ?? ""}`}
      opened={draft !== null}
      onClose={() => session.set({ dialog: null })}
      closeOnClickOutside={false}
      size="lg"
    >
      {(draft?.changed || draft?.request) && (
        <Alert color="yellow" mb="sm">
          Your changes are not in this version.
        </Alert>
      )}
      {draft && <Launch version={draft.base} />}
    </Modal>
  );
}
