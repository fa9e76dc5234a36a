import * as z from 'zod';
import { defineTool, type ToolContext } from '../harness/tool';
import { applyChange, previewOf, type Change } from './files/change';
import { locate, noSuchFile } from './files/locate';
import { refusePlaceholder } from './files/placeholder';
import type { Match } from './files/match';
import { replace } from './files/replace';
import { openText, saveText } from './files/text-file';

const Input = z.object({
  path: z.string(),
  old_text: z.string(),
  new_text: z.string(),
  replace_all: z.boolean().optional(),
});

export const editFile = defineTool({
  name: 'edit_file',
  description: 'Replace old_text, which must occur once, with new_text.',
  guideline: 'To change part of a file, use edit_file.',
  input: Input,
  effect: 'edit',

  async preview(input, context) {
    const { sandbox, allows } = context;
    const { paths } = await locate(sandbox.files, input.path);
    const mayRead = await allows({ tool: 'read_file', effect: 'read', paths });
    const preview = plan(input, context).then(previewOf);
    // A failed edit quotes the file. Where reading is not free, the policy has to speak first.
    return mayRead ? preview : preview.catch(() => ({ paths }));
  },

  async run(input, context) {
    const change = await plan(input, context);
    const details = await applyChange(context.sandbox.files, change);
    return { text: report(details.path, change.matches), details };
  },
});

async function plan(
  { path, old_text, new_text, replace_all }: z.infer<typeof Input>,
  { sandbox: { files }, workspace, log }: ToolContext,
): Promise<Change & { matches: Match[] }> {
  const target = await locate(files, path);
  if (!target.node) throw await noSuchFile(workspace, target.path);
  const file = target.node.kind === 'file' ? openText(log, target.path, target.node.bytes) : undefined;
  if (!file) throw new Error(`${path} is not a text file, so nothing was changed.`);

  const edit = { oldText: old_text, newText: new_text, all: replace_all };
  const { text: after, matches } = await replace(target.path, file.text, edit);
  refusePlaceholder(target.path, old_text, new_text);
  if (after === file.text) throw new Error('new_text is the same as old_text, so nothing was changed.');
  return { target, before: file.text, after, bytes: await saveText(file, after), matches };
}

function report(path: string, matches: Match[]): string {
  const edited = matches.length > 1 ? `Edited ${path} in ${matches.length} places.` : `Edited ${path}.`;
  const differences = [...new Set(matches.flatMap((match) => match.differences ?? []))];
  if (differences.length === 0) return edited;
  return `${edited} old_text differed from the file in ${differences.join(', and in ')}. The file's style was kept.`;
}
