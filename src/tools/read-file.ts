import * as z from 'zod';
import { outputPath } from '../harness/calls/outcome';
import { hashOf } from '../harness/log/blob';
import type { Log } from '../harness/log/log';
import { allOf } from '../harness/log/tree';
import { defineTool, type ToolContext } from '../harness/tool';
import type { SandboxFiles } from '../sandbox/sandbox';
import { locate, noSuchFile, type Located } from './files/locate';
import { pageOf } from './files/page';
import { encodingNote, openText } from './files/text-file';

/** What each call's preview found. The call reads that, and so exactly the file that the policy judged. */
const previewed = new WeakMap<ToolContext, Located>();

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a file, picture or folder. offset and limit count lines.',
  input: z.object({
    path: z.string(),
    offset: z.int().min(0).optional(),
    limit: z.int().positive().optional(),
    encoding: z.string().optional(),
  }),
  effect: 'read',

  async preview({ path }, context) {
    if (keptOutput(context.log, path)) return {};
    const located = await locate(context.sandbox.files, path);
    previewed.set(context, located);
    return { paths: located.paths };
  },

  async run({ path: given, encoding, ...range }, context) {
    const { sandbox, log, limit } = context;
    const verbatim = range.offset !== undefined || range.limit !== undefined;
    const output = keptOutput(log, given);
    if (output) return { text: pageOf(await log.readText(output), range, limit), verbatim: true };

    const { path, node } = previewed.get(context) ?? (await locate(sandbox.files, given));
    if (!node) throw await noSuchFile(context.workspace, path);
    if (node.kind !== 'file')
      return { text: pageOf(await listing(sandbox.files, path), range, limit), verbatim };

    const file = openText(log, path, node.bytes, encoding || undefined);
    const details = { path, seen: hashOf(node.bytes), ...(encoding && { encoding }) };
    // A PDF may be all ASCII.
    if (!file || file.text.startsWith('%PDF-')) {
      const { describeBinary } = await import('./files/binary-file');
      return { ...(await describeBinary(path, node.bytes, context.model?.images === true)), details };
    }
    const note = encodingNote(file);
    return { text: pageOf(file.text, range, limit - note.length) + note, verbatim, details };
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
