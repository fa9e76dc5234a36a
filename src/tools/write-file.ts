import * as z from 'zod';
import { bytesOf } from '../../common/encodings';
import { counted } from '../../common/words';
import { hashOf } from '../harness/log/blob';
import type { Details } from '../harness/log/entry';
import type { Log } from '../harness/log/log';
import { isStep } from '../harness/log/tree';
import { defineTool, parametersOf, type ToolContext } from '../harness/tool';
import { applyChange, previewOf, type Change } from './files/change';
import { locate } from './files/locate';
import { refusePlaceholder } from './files/placeholder';
import { openText, saveText } from './files/text-file';

const BINARY = '(binary data)\n';

const Shown = z.object({ path: z.string(), content: z.string() });
const JSON_FILE = /\.(json[c5]?|geojson|webmanifest|ipynb)$|(^|\/)\.(babel|eslint|prettier|swc)rc$/i;

/** Models often give a JSON file's content as the object itself. */
const Input = Shown.extend({
  content: z.union([z.string(), z.looseObject({}), z.array(z.unknown())], 'Expected a string'),
}).refine(({ path, content }) => typeof content === 'string' || JSON_FILE.test(path), {
  path: ['content'],
  error: 'Expected a string',
});

export const writeFile = defineTool(
  {
    name: 'write_file',
    description: 'Create a file, or replace all of it.',
    input: Input,
    effect: 'edit',

    preview: async (input, context) => previewOf(await plan(input, context)),

    async run(input, context) {
      const change = await plan(input, context);
      const seen = hashOf(change.bytes);
      const details = await applyChange(context.sandbox.files, change);
      return { text: report(change, context), details: { ...details, seen } };
    },
  },
  parametersOf(Shown),
);

function report({ target: { path }, before, after }: Change, { log }: ToolContext): string {
  if (!before) return `Wrote ${path}.`;
  const lines = (text: string): number => text.match(/[^\n]*\n|[^\n]+/g)?.length ?? 0;
  const old = before === BINARY ? 'a binary file' : counted(lines(before), 'line');
  const wasRead = filesSeen(log).some((file) => file.path === path && file.seen);
  return `Wrote ${path}, replacing ${old} with ${counted(lines(after), 'line')}.${wasRead ? '' : ' You had not read the file.'}`;
}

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
  const indent = /^[ \t]+(?=\S)/m.exec(old?.text ?? '')?.[0] ?? 2;
  const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, indent)}\n`;
  if (old) refusePlaceholder(target.path, old.text, text);
  const after = old ? withEndingsOf(old.text, text) : text;
  const bytes = old ? await saveText(old, after) : bytesOf(after);
  return { target, before: node && (old?.text ?? BINARY), after, bytes };
}

/** Models write LF. Over a CRLF file, that would change every line. */
function withEndingsOf(old: string, content: string): string {
  const allCrlf = old.includes('\r\n') && !/(?<!\r)\n/.test(old);
  return allCrlf && !content.includes('\r') ? content.replaceAll('\n', '\r\n') : content;
}

function hasUnseenEdit(path: string, { workspace, log }: ToolContext): boolean {
  const versions = workspace.versionsSinceUserEdit(path);
  if (versions.length === 0) return false;
  return !filesSeen(log).some((file) => file.path === path && versions.includes(file.seen ?? ''));
}

/** A read in this very reply does not count: the model wrote this call before it saw that result. */
function filesSeen({ history }: Log): Details[] {
  return history.slice(0, history.findLastIndex(isStep)).flatMap((entry): Details[] => {
    if (entry.type === 'result') return [entry.details];
    return entry.type === 'user' ? (entry.attachments ?? []) : [];
  });
}
