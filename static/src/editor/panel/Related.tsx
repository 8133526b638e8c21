import { Anchor, Divider, NativeSelect, Text } from "@mantine/core";
import type { Operation } from "../../api/client";
import { useSession } from "../session";
import type { FormField } from "./useForm";

/** Questions that the template answers in several places at once. */
export function Choices({ form }: { form: FormField }) {
  const session = useSession();
  return [...Map.groupBy(form.actions, (own) => own.question)].map(([question, options]) => (
    <NativeSelect
      key={question}
      size="xs"
      label={question}
      value={options.find((own) => own.chosen)?.label ?? ""}
      data={[
        ...(options.some((own) => own.chosen) ? [] : [{ value: "", label: "Not chosen" }]),
        ...options.map((own) => own.label),
      ]}
      onChange={({ target }) => {
        const picked = options.find((own) => own.label === target.value);
        if (picked) session.run(picked.operation as Operation);
      }}
    />
  ));
}

export function Related({ form }: { form: FormField }) {
  const session = useSession();
  if (form.links.length === 0) return null;
  return (
    <nav aria-label="Related">
      <Divider label="Related" mb={4} />
      {form.links.map((link) => (
        <Text key={`${link.label}:${link.name}`} size="xs" style={{ overflowWrap: "anywhere" }}>
          <span className="faint">{link.label}</span>{" "}
          <Anchor component="button" inherit ta="left" onClick={() => session.follow(link)}>
            {link.name}
          </Anchor>
        </Text>
      ))}
    </nav>
  );
}

export const Facts = ({ form }: { form: FormField }) =>
  form.children?.map(({ name, value }) => (
    <div key={name} style={{ overflowWrap: "anywhere", whiteSpace: "pre-wrap" }}>
      <div className="faint">{name}</div>
      <Text size="sm">{String(value)}</Text>
    </div>
  ));
