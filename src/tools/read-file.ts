import * as z from 'zod';
import { outputPath } from '../harness/calls/outcome';
import { hashOf } from '../harness/log/blob';
import type { Log } from '../harness/log/log';
import { allOf } from '../harness/log/tree';
import { defineTool } from '../harness/tool';
import type { SandboxFiles } from '../sandbox/sandbox';
import { locate, noSuchFile } from './files/locate';
import { pageOf } from './files/page';
import { decodeText } from './files/text-file';

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a file or list a folder. offset and limit count lines.',
  input: z.object({
    path: z.string(),
    offset: z.int().min(0).optional(),
    limit: z.int().positive().optional(),
  }),
  effect: 'read',

  async preview({ path }, { sandbox, log }) {
    return keptOutput(log, path) ? {} : { paths: (await locate(sandbox.files, path)).paths };
  },

  async run({ path: given, ...range }, { sandbox, log, limit }) {
    const verbatim = range.offset !== undefined || range.limit !== undefined;
    const output = keptOutput(log, given);
    if (output) return { text: pageOf(await log.readText(output), range, limit), verbatim: true };

    const { path, node } = await locate(sandbox.files, given);
    if (!node) throw await noSuchFile(sandbox.files, path);
    if (node.kind !== 'file')
      return { text: pageOf(await listing(sandbox.files, path), range, limit), verbatim };

    const file = decodeText(node.bytes);
    const text = file
      ? pageOf(file.text, range, limit)
      : `[${path} is a binary file of ${node.bytes.length} bytes.]`;
    return { text, verbatim, details: { path, seen: hashOf(node.bytes) } };
  },
});

/** The blob with the whole of an output that was clamped, if the path names one. */
function keptOutput(log: Log, path: string): string | undefined {
  if (!path.startsWith('/outputs/')) return undefined;
  return allOf(log.history, 'result').find(({ whole }) => whole && outputPath(whole) === path)?.whole;
}

async function listing(files: SandboxFiles, folder: string): Promise<string> {
  const below = await files.list(folder);
  return (
    below.map(({ path, kind }) => (kind === 'folder' ? `${path}/` : path)).join('\n') ||
    '[The folder is empty.]'
  );
}
