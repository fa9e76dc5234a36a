import type { Attachment } from 'tabwright';

// Sends the whole project whenever there is an @.
export function attach(
  message: string,
  files: Record<string, string>,
): Attachment[] {
  if (!message.includes('@')) return [];
  return Object.entries(files).map(([path, text]) => ({ path, text }));
}
