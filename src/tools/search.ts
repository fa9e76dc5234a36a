import * as z from 'zod';
import { counted } from '../../common/words';
import { defineTool } from '../harness/tool';
import { locate, noSuchFile } from './files/locate';
import { candidatesIn, splitGlob } from './searching/candidates';
import { compilePattern } from './searching/pattern';
import { MAX_FILE_MEGABYTES, scan, type Findings } from './searching/scan';

export const search = defineTool({
  name: 'search',
  description: 'Find lines in files by regex.',
  effect: 'read',
  input: z.object({
    pattern: z.string().min(1),
    path: z.string().optional(),
    context: z.int().min(0).optional(),
    ignore_case: z.boolean().optional(),
  }),

  async preview({ pattern, path = '' }, { sandbox }) {
    const { root } = splitGlob(path);
    return { paths: root ? (await locate(sandbox.files, root)).paths : [], summary: `Search for ${pattern}` };
  },

  async run(
    { pattern: source, path = '', context = 0, ignore_case },
    { sandbox: { files }, workspace, allows, signal, limit },
  ) {
    const { root, glob } = splitGlob(path);
    const place = await locate(files, root || '.');
    if (!place.node) throw await noSuchFile(workspace, place.path);

    const isFile = place.node.kind === 'file';
    const paths = isFile ? [place.path] : await candidatesIn(files, place.path, glob);
    const pattern = await compilePattern(source, ignore_case);
    // A file that the call names has been through the policy already.
    const mayShow = async (each: string): Promise<boolean> =>
      isFile || allows({ tool: 'search', effect: 'read', paths: [each] });
    const findings = await scan({ files, paths, pattern, context, mayShow, signal, limit });
    return { text: report(findings, paths.length, pattern.caveat) };
  },
});

const STOPPED = {
  full: 'There are more matches. Narrow the pattern or the path.',
  slow: 'The search took too long, and stopped early. Simplify the pattern or narrow the path.',
};

function report(
  { lines, tooLarge, stopped }: Findings,
  searched: number,
  caveat: string | undefined,
): string {
  const remarks = [
    lines.length === 0 && !stopped && `No matches in ${counted(searched, 'file')}.`,
    caveat,
    stopped && STOPPED[stopped],
    tooLarge > 0 && `Files over ${MAX_FILE_MEGABYTES} MB were skipped: ${tooLarge}.`,
  ];
  return [...lines, ...remarks.filter(Boolean).map((remark) => `[${remark}]`)].join('\n');
}
