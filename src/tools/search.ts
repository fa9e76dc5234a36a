import * as z from 'zod';
import { defineTool } from '../harness/tool';
import { locate, noSuchFile } from './files/locate';
import { candidatesIn, splitGlob } from './searching/candidates';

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
    const [{ compilePattern }, { scan }, { report }] = await Promise.all([
      import('./searching/pattern'),
      import('./searching/scan'),
      import('./searching/report'),
    ]);
    const pattern = await compilePattern(source, ignore_case);
    // A file that the call names has been through the policy already.
    const mayShow = async (each: string): Promise<boolean> =>
      isFile || allows({ tool: 'search', effect: 'read', paths: [each] });
    const findings = await scan({ files, paths, pattern, context, mayShow, signal, limit });
    return { text: report(findings, paths.length, pattern.caveat) };
  },
});
