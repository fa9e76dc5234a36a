import { fromFiles, fromHandle, type SourceFolder } from '../../projects/source';

declare global {
  var showDirectoryPicker: ((options?: { id?: string }) => Promise<FileSystemDirectoryHandle>) | undefined;
}

/** Empty if the user cancels. */
export function pickFiles(
  options: Partial<Pick<HTMLInputElement, 'accept' | 'multiple' | 'webkitdirectory'>>,
): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', hidden: true }, options);
  // Safari forgets an input that is not in the document while its dialog is open.
  document.body.append(input);
  return new Promise<File[]>((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  }).finally(() => input.remove());
}

/** With a handle, to which changes can be written, where the browser gives one. */
export async function pickFolder(): Promise<SourceFolder | undefined> {
  try {
    if (globalThis.showDirectoryPicker)
      return fromHandle(await globalThis.showDirectoryPicker({ id: 'project' }));
  } catch (error) {
    // Any other refusal, as in an embedded page, leaves the plain input.
    if ((error as Error).name === 'AbortError') return undefined;
  }
  const files = await pickFiles({ webkitdirectory: true });
  return files.length > 0 ? fromFiles(files) : undefined;
}
