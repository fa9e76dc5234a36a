import { posix } from 'node:path';

/** A stand-in for the reading half of a sandbox's files. A value is text, bytes or `{ link }`. */
export function memoryFiles(contents = {}) {
  const nodeOf = (value) =>
    typeof value.link === 'string'
      ? { kind: 'symlink', target: value.link }
      : { kind: 'file', bytes: new Uint8Array(Buffer.from(value)), executable: false };
  const nodes = new Map();
  for (const [path, value] of Object.entries(contents)) {
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      nodes.set(folder, { kind: 'folder' });
    }
    nodes.set(path, nodeOf(value));
  }

  function realPath(path, hops = 0) {
    const parts = posix
      .normalize(path)
      .split('/')
      .filter((part) => part && part !== '.');
    if (parts[0] === '..' || hops > 20) return undefined;
    for (let end = 1; end <= parts.length; end++) {
      const node = nodes.get(parts.slice(0, end).join('/'));
      if (node?.kind !== 'symlink') continue;
      return realPath(posix.join(...parts.slice(0, end - 1), node.target, ...parts.slice(end)), hops + 1);
    }
    return parts.join('/');
  }

  return {
    realPath: async (path) => realPath(path),
    read: async (path) => (path === '' ? { kind: 'folder' } : nodes.get(path)),
    list: async (folder) =>
      [...nodes.keys()]
        .filter((path) => !folder || path.startsWith(`${folder}/`))
        .filter((path) => !/(^|\/)(node_modules|\.git)\//.test(path.slice(folder.length)))
        .sort()
        .map((path) => ({ path, kind: nodes.get(path).kind })),
  };
}
