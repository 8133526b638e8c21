import { Pagination } from "@mantine/core";

export const PAGE = 50;

export function Pager({
  count = 0,
  page,
  onChange,
}: {
  count?: number;
  page: number;
  onChange(page: number): void;
}) {
  const named = (control: string) => ({ "aria-label": `${control} page` });
  return (
    <Pagination
      total={Math.ceil(count / PAGE)}
      value={page}
      onChange={onChange}
      getControlProps={named}
      hideWithOnePage
    />
  );
}
