/** A file as the sandbox and the store take it. */
export function file(path, content, executable = false) {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return { path, node: { kind: 'file', bytes, executable } };
}
