/** A file as the sandbox and the store take it. */
export function file(path, content, executable = false) {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return { path, node: { kind: 'file', bytes, executable } };
}

export const link = (path, target) => ({ path, node: { kind: 'symlink', target } });
export const folder = (path) => ({ path, node: { kind: 'folder' } });
export const gone = (path) => ({ path, node: null });

/** `{ 'a.txt': 'text' }` as a list of files. */
export const filesFrom = (texts) => Object.entries(texts).map(([path, content]) => file(path, content));

/** The files among some changes, as `{ 'a.txt': 'text' }`. */
export function textsOf(changes) {
  const files = changes.filter(({ node }) => node?.kind === 'file');
  return Object.fromEntries(files.map(({ path, node }) => [path, Buffer.from(node.bytes).toString()]));
}

/** Every byte there is, and so no kind of text. */
export const BINARY = Uint8Array.from({ length: 700 }, (_, index) => (index * 7) % 256);
