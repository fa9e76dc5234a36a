import type { WebContainer } from '@webcontainer/api';
import * as z from 'zod';
import type { Calls } from '../../../common/rpc';
import type { SandboxFiles } from '../sandbox';
import { FOLDERS, type FileServer } from './protocol';
import type { Shells } from './shells';
import { refuseExcess } from './usage';

/** Gathers a burst of writes into one survey. */
const SURVEY_DELAY_MS = 100;

// Programs in the container can reach the file server, so what it says is checked before it is stored.
const Path = z.string().refine((path) => path.split('/').every((name) => !/^\.{0,2}$/.test(name)));
const Node = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), bytes: z.instanceof(Uint8Array), executable: z.boolean() }),
  z.object({ kind: z.literal('symlink'), target: z.string() }),
  z.object({ kind: z.literal('folder') }),
]);
const Changes = z.array(z.object({ path: Path, node: Node.nullable() }));
const Listing = z.array(z.object({ path: Path, kind: z.enum(['file', 'symlink', 'folder']) }));

export interface ContainerFiles {
  files: SandboxFiles;
  /** Looks for changes now, without waiting for the container's watcher. */
  survey(): Promise<void>;
  close(): void;
}

export function containerFiles(
  container: WebContainer,
  fileServer: Calls<FileServer>,
  shells: Shells,
): ContainerFiles {
  let listener: (() => void) | undefined;
  let packagesTouched = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let surveys = Promise.resolve();

  async function look(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const packages = packagesTouched;
    packagesTouched = false;
    const { changed, excess } = await fileServer.survey(packages);
    if (excess) await shells.interruptAll(excess);
    if (changed) listener?.();
  }
  // A file server that has died fails the next call on `files`, where someone is waiting for the error.
  const survey = (): Promise<void> => (surveys = surveys.then(look).catch(() => {}));

  // The whole working directory, since a command may remove the workspace folder and make it again.
  const watcher = container.fs.watch('.', { recursive: true }, (_, name) => {
    const path = typeof name === 'string' ? name : new TextDecoder().decode(name);
    if (path.includes(FOLDERS.helper)) return;
    packagesTouched ||= path.includes('node_modules');
    timer ??= setTimeout(survey, SURVEY_DELAY_MS);
  });

  return {
    files: {
      realPath: fileServer.realPath,
      read: async (path) => Node.optional().parse(await fileServer.read(path)),
      list: async (folder) => Listing.parse(await fileServer.list(folder)),
      async apply(changes) {
        // What is too much by itself need not travel to be refused.
        refuseExcess(new Map(), changes);
        await fileServer.apply(changes);
        listener?.();
      },
      async reset(files) {
        refuseExcess(new Map(), files);
        await shells.interruptAll();
        await fileServer.reset(files);
      },
      takeChanges: async () => Changes.parse(await fileServer.takeChanges()),
      watch: async (next) => void (listener = next),
    },
    survey,
    close() {
      clearTimeout(timer);
      watcher.close();
    },
  };
}
