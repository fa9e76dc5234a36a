// Calls in the markup of one model family. Each reader is given text that starts with its family's opener.
import { parseJson } from '../json';
import type { Json, ToolCall } from '../model';
import { endOfJson, tidyJson } from './loose-json';

export type WrittenCall = Pick<ToolCall, 'name' | 'arguments' | 'cut'>;

export interface Found {
  calls: WrittenCall[];
  /** The length of the text that they took up. */
  length: number;
}

/** DeepSeek's tokens have a full-width bar, which arrives doubled or as a look-alike too. */
const BAR = String.raw`\s?[|｜‖]{1,2}\s?`;
/** What comes before the name of a tag: DeepSeek's `｜DSML｜`, a namespace such as `minimax:`, or nothing. */
const PREFIX = String.raw`(?:${BAR}DSML${BAR}|\w{1,20}:)?`;
const token = (name: string): string => `<${BAR}${name.replaceAll('_', '[_▁]')}${BAR}>`;

const INVOKE = String.raw`(?:<${PREFIX}(?:function_calls|tool_calls?|calls)>\s*)?<${PREFIX}invoke name="([\w.-]+)"\s*>`;
const HARMONY = String.raw`(?:<\|start\|>assistant\s*)?(?:<\|channel\|>\w+\s+to=(?:functions\.)?([\w.-]+)|to=functions\.([\w.-]+)\s*<\|channel\|>\w+)(?:\s*<\|\w+\|>\s*\w*|\s+(?:json|code)\b){0,4}?\s*(?=\{)`;
const GEMMA = String.raw`(?:<\|tool_call>|<start_function_call>)\s*call:([\w.-]+)\s*(?=\{)`;
const SECTIONED = String.raw`(?:${token('tool_calls(?:_section)?_begin')}\s*)?${token('tool_call_begin')}\s*(?:function${token('tool_sep')}|functions\.)?([\w.-]+)(?::\d+)?\s*(?:${token('(?:tool_sep|tool_call_argument_begin)')}|\x60{3}json)\s*(?=\{)`;
const PYTHONIC = String.raw`<\|(?:tool_call_start|python_start|python_tag)\|>\s*(?=\[?\w+\()`;

type Reader = (name: string, text: string, start: number) => Found | undefined;

const FAMILIES: [opener: string, read: Reader, closer: string][] = [
  // DeepSeek 3.2 and 4, MiniMax
  [INVOKE, readInvoke, String.raw`</${PREFIX}(?:function_calls|tool_calls?|calls)>`],
  // gpt-oss
  [HARMONY, withJsonArguments, String.raw`<\|(?:call|end)\|>`],
  // Gemma 4, FunctionGemma
  [GEMMA, readGemmaArguments, String.raw`<tool_call\|>|<end_function_call>|<\|tool_response>`],
  // DeepSeek 3 and 3.1, Kimi
  [SECTIONED, withJsonArguments, String.raw`\x60{3}|${token('tool_calls?(?:_section)?_end')}`],
  // LFM, Llama 4
  [PYTHONIC, readPythonCalls, String.raw`<\|(?:tool_call_end|python_end|eom_id)\|>`],
];

export const MARKUP_OPENER = FAMILIES.map(([opener]) => opener).join('|');

export function readMarkupCall(text: string): Found | undefined {
  for (const [opener, read, closer] of FAMILIES) {
    const head = new RegExp(`^(?:${opener})`).exec(text);
    const found = head && read(head[1] ?? head[2] ?? '', text, head[0].length);
    if (!found) continue;
    const closing = new RegExp(String.raw`^(?:\s*(?:${closer}))*`).exec(text.slice(found.length));
    return { ...found, length: found.length + (closing?.[0].length ?? 0) };
  }
  return undefined;
}

const cutCall = (name: string, text: string, start: number): Found => ({
  calls: [{ name, arguments: text.slice(start), cut: true }],
  length: text.length,
});

export function withJsonArguments(name: string, text: string, start: number): Found {
  const end = endOfJson(text, start);
  return end < 0
    ? cutCall(name, text, start)
    : { calls: [{ name, arguments: text.slice(start, end) }], length: end };
}

/** `<parameter name="KEY" string="true">value</parameter>`, where a value that is no string is JSON. */
function readInvoke(name: string, text: string, start: number): Found {
  const parameter = new RegExp(
    String.raw`\s*<${PREFIX}parameter name="([\w.-]+)"(?: string="(true|false)")?\s*>([^]*?)</${PREFIX}parameter>`,
    'y',
  );
  const entries: [string, Json][] = [];
  let end = (parameter.lastIndex = start);
  for (let match; (match = parameter.exec(text)); end = parameter.lastIndex) {
    const [, key = '', isString, value = ''] = match;
    entries.push([key, (isString === 'false' ? parseJson(value) : undefined) ?? value]);
  }
  const closer = new RegExp(String.raw`^\s*</${PREFIX}invoke>`).exec(text.slice(end));
  if (!closer) return cutCall(name, text, start);
  return {
    calls: [{ name, arguments: JSON.stringify(Object.fromEntries(entries)) }],
    length: end + closer[0].length,
  };
}

/** JSON with bare keys, whose strings stand unescaped between quote tokens: `{path:<|"|>a.js<|"|>}`. */
function readGemmaArguments(name: string, text: string, start: number): Found {
  const piece = /(<\|"\|>|<escape>)([^]*?)\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^<"']/y;
  let json = '';
  let depth = 0;
  piece.lastIndex = start;
  for (let match; (match = piece.exec(text));) {
    const [whole, , quoted] = match;
    json += quoted === undefined ? whole : JSON.stringify(quoted);
    if (whole === '{') depth++;
    if (whole === '}' && --depth === 0)
      return { calls: [{ name, arguments: tidyJson(json) }], length: piece.lastIndex };
  }
  return cutCall(name, text, start);
}

/** `[NAME(KEY=value, …), …]`, with Python's literals as values. */
function readPythonCalls(_: string, text: string, start: number): Found | undefined {
  const piece = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(\w+)\s*([(=])|\w+|[^"']/y;
  const isList = text[start] === '[';
  const calls: WrittenCall[] = [];
  let open: WrittenCall | undefined;
  piece.lastIndex = start + Number(isList);
  for (let match; (match = piece.exec(text));) {
    const [whole, word = '', sign] = match;
    if (!open && sign === '(') open = { name: word, arguments: '' };
    else if (!open && whole === ']') return { calls, length: piece.lastIndex };
    else if (!open && !/[\s,]/.test(whole)) return undefined;
    else if (open && whole !== ')') open.arguments += sign === '=' ? `${word}:` : whole;
    else if (open) {
      calls.push({ name: open.name, arguments: tidyJson(`{${open.arguments}}`) });
      if (!isList) return { calls, length: piece.lastIndex };
      open = undefined;
    }
  }
  return { calls: open ? [...calls, { ...open, cut: true }] : calls, length: text.length };
}
