import { readableText } from '../../../common/encodings.ts';
import { isPythonCache } from '../../../common/python-paths.ts';
import type { Call } from '../../shell/call.ts';
import { orMissing, walk, writeWithFolders } from '../../shell/files.ts';
import { joinPath, relativePath } from '../../shell/paths.ts';
import type { Files } from './distribution.ts';
import { inScratchFolder } from './run-python.ts';
import { readSetup, type Setup } from './setup-script.ts';

/** A project's files, in a folder or from a source archive. */
export interface SourceTree {
  paths: string[];
  read(path: string): Promise<Uint8Array | undefined>;
  setup(): Promise<Setup>;
}

export async function textIn(tree: SourceTree, path: string): Promise<string | undefined> {
  const bytes = await tree.read(path);
  return bytes && readableText(bytes);
}

export async function treeOfFolder(call: Call, folder: string): Promise<SourceTree> {
  const paths: string[] = [];
  await walk(call.fs, '/', folder, {
    follow: 'start',
    async enter({ name, kind, path, depth }) {
      if (depth > 0 && (/^(\.|node_modules$)/.test(name) || isPythonCache(name))) return 'skip';
      return kind !== 'folder' && paths.push(relativePath(folder, path));
    },
  });
  return {
    paths,
    read: (path) => orMissing(call.fs.readFileBuffer(joinPath(folder, path))),
    setup: () => readSetup(call, folder),
  };
}

/** All of an archive lies in one folder, whose name does not matter. */
export function treeOfArchive(call: Call, archive: Files): SourceTree {
  const files = new Map([...archive].map(([path, bytes]) => [path.replace(/^(\.\/)?[^/]*\//, ''), bytes]));
  return {
    paths: [...files.keys()],
    read: async (path) => files.get(path),
    setup: () =>
      inScratchFolder(call, async (folder) => {
        for (const [path, bytes] of files) await writeWithFolders(call.fs, joinPath(folder, path), bytes);
        return readSetup(call, folder);
      }),
  };
}
