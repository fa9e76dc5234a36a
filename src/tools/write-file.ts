import * as z from 'zod';
import { bytesOf } from '../../common/encodings';
import { hashOf } from '../harness/log/blob';
import type { Details } from '../harness/log/entry';
import { isStep } from '../harness/log/tree';
import { defineTool, type ToolContext } from '../harness/tool';
import { applyChange, previewOf, type Change } from './files/change';
import { locate } from './files/locate';
import { openText, saveText } from './files/text-file';

const Input = z.object({ path: z.string(), content: z.string() });

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file, or replace all of it.',
  input: Input,
  effect: 'edit',

  preview: async (input, context) => previewOf(await plan(input, context)),

  async run(input, context) {
    const change = await plan(input, context);
    const seen = hashOf(change.bytes);
    const details = await applyChange(context.sandbox.files, change);
    return { text: `Wrote ${details.path}.`, details: { ...details, seen } };
  },
});

async function plan({ path, content }: z.infer<typeof Input>, context: ToolContext): Promise<Change> {
  const target = await locate(context.sandbox.files, path);
  const { node } = target;
  if (node && node.kind !== 'file')
    throw new Error(`${path} is a folder, so nothing was written. Name a file in it.`);
  if (hasUnseenEdit(target.path, context)) {
    throw new Error(
      `The user has changed ${path} since you read it, so nothing was written. Read it, and keep their changes.`,
    );
  }
  const old = node && openText(context.log, target.path, node.bytes);
  const after = old ? withEndingsOf(old.text, content) : content;
  const bytes = old ? await saveText(old, after) : bytesOf(after);
  return { target, before: node && (old?.text ?? '(binary data)\n'), after, bytes };
}

/** Models write LF. Over a CRLF file, that would change every line. */
function withEndingsOf(old: string, content: string): string {
  const allCrlf = old.includes('\r\n') && !/(?<!\r)\n/.test(old);
  return allCrlf && !content.includes('\r') ? content.replaceAll('\n', '\r\n') : content;
}

function hasUnseenEdit(path: string, { workspace, log }: ToolContext): boolean {
  const versions = workspace.versionsSinceUserEdit(path);
  if (versions.length === 0) return false;
  // A read in this very reply does not count: the model wrote this call before it saw that result.
  const known = log.history.slice(0, log.history.findLastIndex(isStep)).flatMap((entry): Details[] => {
    if (entry.type === 'result') return [entry.details];
    return entry.type === 'user' ? (entry.attachments ?? []) : [];
  });
  return !known.some((file) => file.path === path && versions.includes(file.seen ?? ''));
}
