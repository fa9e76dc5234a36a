import type { Attachment } from 'tabwright';

/** The files that go to the model with this message. */
export function attach(
  message: string,
  files: Record<string, string>,
): Attachment[] {
  return [];
}
