import { Button, Stack, Text, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { notifications } from "@mantine/notifications";

export function complain(error: unknown) {
  const message = error instanceof Error ? error.message : String(error);
  notifications.show({ color: "red", message, autoClose: 10_000 });
}

export function tell(message: string) {
  notifications.show({ color: "teal", message });
}

export function confirm(question: string, action = "Continue"): Promise<boolean> {
  return new Promise((resolve) =>
    modals.openConfirmModal({
      title: "Are you sure?",
      children: <Text size="sm">{question}</Text>,
      labels: { confirm: action, cancel: "Cancel" },
      confirmProps: { "data-autofocus": true },
      onConfirm: () => resolve(true),
      onClose: () => resolve(false),
    }),
  );
}

interface Question {
  title: string;
  label: string;
  action: string;
  initial?: string;
  optional?: boolean;
}

/** Null if the dialog is dismissed. */
export function ask({ title, label, action, initial, optional }: Question): Promise<string | null> {
  return new Promise((resolve) => {
    const submit = (form: FormData) => {
      resolve(String(form.get("answer")).trim());
      modals.close(id);
    };
    const id = modals.open({
      title,
      onClose: () => resolve(null),
      children: (
        <form action={submit}>
          <Stack>
            <TextInput
              name="answer"
              label={label}
              defaultValue={initial}
              required={!optional}
              withAsterisk={false}
              onFocus={(event) => event.target.select()}
              autoComplete="off"
              data-autofocus
            />
            <Button type="submit">{action}</Button>
          </Stack>
        </form>
      ),
    });
  });
}
