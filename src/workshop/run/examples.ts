import { inspect } from 'node-inspect-extracted';
import { asObject } from '../../model/json';
import type { Entry } from '../guest/types';
import { SLOTS } from '../slots';
import type { PieceCall } from './custom-pieces';
import type { Example, ExampleCall } from './outcome';
import { lineOfName } from './problem';

/** A longer text keeps its two ends. */
const MAX_TEXT = 280;
const TEXT_END = 50;
/** A longer list keeps its last items, and the first of each kind. */
const MAX_ITEMS = 12;
const LAST_ITEMS = 6;
const LINE_WIDTH = 60;

type FieldsOf<Union> = Union extends unknown ? keyof Union : never;

/** A real entry has more, for the product's own use. These are the ones in a lesson's types. */
const ENTRY_FIELDS: { [Type in Entry['type']]: FieldsOf<Extract<Entry, { type: Type }>>[] } = {
  config: [],
  user: ['text', 'attachments'],
  request: ['purpose'],
  assistant: ['purpose', 'text', 'calls', 'usage'],
  approval: ['callId', 'answer', 'by'],
  result: ['callId', 'tool', 'status', 'text', 'details'],
  checkpoint: ['by', 'changes'],
  note: ['text'],
  stop: ['reason', 'message'],
  notice: ['source', 'text'],
  compaction: ['summary', 'firstKept'],
  receipt: ['verified', 'reason'],
};

/** The same, for what these fields hold. */
const INNER_FIELDS: Record<string, string[]> = {
  action: ['tool', 'effect', 'paths', 'command'],
  changes: ['path'],
  details: ['path', 'command', 'exitCode'],
  output: ['text'],
  spent: ['steps', 'tokens'],
  usage: ['input', 'output'],
};

/** The calls of a run, piece by piece in the order of `starter`. An argument that it does not take is left out. */
export function examplesOf(calls: PieceCall[], starter: string): Example[] {
  const names = [...new Set(calls.map(({ name }) => name))];
  const placeOf = (name: string): number => lineOfName(starter, name) ?? 0;
  return names
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((name) => {
      const own = calls.filter((call) => call.name === name);
      const sizes = own.map(outputSize);
      return {
        name,
        calls: own.map((call) => exampleOf(call, starter)),
        // The call with the most to show for itself, as many return nothing.
        first: sizes.indexOf(Math.max(...sizes)),
      };
    });
}

function outputSize({ args: [given], returned, printed, hostCalls }: PieceCall): number {
  // A text that is handed back as it came shows nothing of the piece's work.
  if (typeof returned === 'string' && returned === asObject(given).text) return 0;
  const sent = hostCalls.filter(({ result }) => result === undefined).map(({ args }) => args);
  return written([returned ?? '', printed, sent]).length;
}

function exampleOf(
  { slot, args, hostCalls, returned, thrown, printed }: PieceCall,
  starter: string,
): ExampleCall {
  const input = SLOTS[slot].takes
    .map((label, index) => ({ label, code: written(args[index], label) }))
    .filter(({ label }, index) => index === 0 || starter.includes(label));
  const output: ExampleCall['output'] = [];
  for (const { method, args, result } of hostCalls) {
    const call = `await host.${method}(${args.map((arg) => written(arg)).join(', ')})`;
    if (result === undefined) output.push({ label: 'calls', code: call });
    else if (args.length === 0) input.push({ label: call, code: written(result) });
    else input.push({ label: `host.${method}`, code: `${call}\n// gives\n${written(result)}` });
  }
  if (printed) output.push({ label: 'prints', code: printed.trimEnd() });
  if (thrown !== undefined) output.push({ label: 'throws', code: `new Error(${written(thrown)})` });
  else if (returned !== undefined || output.length === 0)
    output.push({ label: 'returns', code: written(returned) });
  // A long log would push all else out of sight.
  const isLong = ({ code }: { code: string }): number => Number(code.split('\n').length > MAX_ITEMS / 2);
  return { input: input.toSorted((a, b) => isLong(a) - isLong(b)), output };
}

function written(value: unknown, name = ''): string {
  return laidOut(abridged(value, name), '');
}

/** Each item of a list gets one line, however long, so that a log reads as a list of entries. */
function laidOut(value: unknown, indent: string, isItem = false): string {
  const line = inspect(value, { depth: null, breakLength: Infinity, compact: true });
  if (line.length <= LINE_WIDTH || typeof value !== 'object' || !value || inspect.custom in value)
    return line;
  const inner = `${indent}  `;
  const lines = (parts: string[]): string =>
    `\n${parts.map((part) => `${inner}${part},\n`).join('')}${indent}`;
  if (Array.isArray(value)) return `[${lines(value.map((item) => laidOut(item, inner, true)))}]`;
  if (isItem) return line;
  const keyOf = (key: string): string => (/^\w+$/.test(key) ? key : inspect(key));
  return `{${lines(Object.entries(value).map(([key, field]) => `${keyOf(key)}: ${laidOut(field, inner)}`))}}`;
}

function abridged(value: unknown, name: string): unknown {
  if (typeof value === 'string') return verbatim(quoted(value));
  if (Array.isArray(value)) return abridgedList(value, name);
  if (typeof value !== 'object' || value === null) return value;
  const object = asObject(value);
  const fields =
    'parent' in object && 'time' in object
      ? ['type', 'id', ...(ENTRY_FIELDS[object.type as Entry['type']] ?? [])]
      : (Object.hasOwn(INNER_FIELDS, name) && INNER_FIELDS[name]) || Object.keys(object);
  return Object.fromEntries(
    fields
      .filter((field) => object[field] !== undefined)
      .map((field) => [field, abridged(object[field], field)]),
  );
}

function abridgedList(items: unknown[], name: string): unknown[] {
  const kinds = items.map((item) => {
    const { type, role, purpose, tool, status, changes } = asObject(asObject(item).entry ?? item);
    return JSON.stringify([type, role, purpose, tool, status, changes]);
  });
  const shown: unknown[] = [];
  let skipped = 0;
  for (const [index, item] of items.entries()) {
    const isRepeat = kinds.indexOf(kinds[index] ?? '') < index;
    if (items.length > MAX_ITEMS && isRepeat && index < items.length - LAST_ITEMS) {
      skipped++;
      continue;
    }
    if (skipped > 0) shown.push(verbatim(`/* ${skipped} more */`));
    skipped = 0;
    shown.push(abridged(item, name));
  }
  return shown;
}

/** On one line, and with both ends of a long text, since an exercise may turn on either. */
function quoted(text: string): string {
  const quote = (part: string): string => inspect(part, { breakLength: Infinity });
  if (text.length <= MAX_TEXT) return quote(text);
  const gap = `/* ${(text.length - 2 * TEXT_END).toLocaleString('en')} more characters */`;
  return `${quote(text.slice(0, TEXT_END))} ${gap} + ${quote(text.slice(-TEXT_END))}`;
}

const verbatim = (text: string): object => ({ [inspect.custom]: () => text });
