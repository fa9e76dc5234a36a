import * as z from 'zod';
import { defineTool, type ToolContext } from '../harness/tool';
import { applyChange, previewOf, type Change } from './files/change';
import { locate, noSuchFile } from './files/locate';
import { replaceOnce } from './files/replace-once';
import { openText, saveText } from './files/text-file';

const Input = z.object({ path: z.string(), old_text: z.string(), new_text: z.string() });

export const editFile = defineTool({
  name: 'edit_file',
  description: 'Replace old_text, which must occur exactly once, with new_text.',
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
    const details = await applyChange(context.sandbox.files, await plan(input, context));
    return { text: `Edited ${details.path}.`, details };
  },
});

async function plan(
  { path, old_text, new_text }: z.infer<typeof Input>,
  { sandbox: { files }, workspace, log }: ToolContext,
): Promise<Change> {
  const target = await locate(files, path);
  if (!target.node) throw await noSuchFile(workspace, target.path);
  const file = target.node.kind === 'file' ? openText(log, target.path, target.node.bytes) : undefined;
  if (!file) throw new Error(`${path} is not a text file, so nothing was changed.`);

  const after = replaceOnce(target.path, file.text, old_text, new_text);
  if (after === file.text) throw new Error('new_text is the same as old_text, so nothing was changed.');
  return { target, before: file.text, after, bytes: await saveText(file, after) };
}
