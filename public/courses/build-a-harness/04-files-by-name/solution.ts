import type { Attachment } from 'tabwright';

/** The files that go to the model with this message. */
export function attach(
  message: string,
  files: Record<string, string>,
): Attachment[] {
  const named = [...message.matchAll(/@(\S+)/g)].map((match) =>
    match[1].replace(/[.,;:!?)]+$/, ''),
  );
  return [...new Set(named)]
    .filter((path) => Object.hasOwn(files, path))
    .map((path) => ({ path, text: files[path] }));
}
