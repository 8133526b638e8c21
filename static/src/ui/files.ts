import type { Upload } from "../api/client";

const SKIPPED = /(^|\/)(\.git|node_modules)(\/|$)/;

export function pickFiles(options: { folder?: boolean; one?: boolean } = {}): Promise<Upload[]> {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: !options.one,
    webkitdirectory: options.folder ?? false,
  });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      const all = [...(input.files ?? [])].map((file) => ({
        path: file.webkitRelativePath || file.name,
        file,
      }));
      resolve(all.filter((own) => !SKIPPED.test(own.path)));
    };
    input.click();
  });
}

export async function droppedFiles(transfer: DataTransfer): Promise<Upload[]> {
  // The items are readable only until the handler first waits.
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found = items.map((item) =>
    item instanceof File ? [{ path: item.name, file: item }] : item ? walk(item) : [],
  );
  return (await Promise.all(found)).flat();
}

async function walk(entry: FileSystemEntry): Promise<Upload[]> {
  if (SKIPPED.test(entry.fullPath)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((ok, no) => (entry as FileSystemFileEntry).file(ok, no));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const uploads: Upload[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((ok, no) => reader.readEntries(ok, no));
    if (batch.length === 0) return uploads;
    uploads.push(...(await Promise.all(batch.map(walk))).flat());
  }
}

export function download(source: Blob | string, name = "") {
  const href = typeof source === "string" ? source : URL.createObjectURL(source);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
