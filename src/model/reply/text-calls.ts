// Tool calls that a model wrote as text, because its server has no parser for them or the parser missed.
import { MAX_CALLS } from './call-pieces';
import { asObject, asText, isObject, parseJson } from '../json';
import { endOfJson, tidyJson } from './loose-json';
import {
  MARKUP_OPENER,
  readMarkupCall,
  withJsonArguments,
  type Found,
  type WrittenCall,
} from './markup-calls';
import type { Json } from '../model';
import { RESULT_TAG } from '../request/text-protocol';

/** In characters, over all tries, each of which may read to the end of the text. */
const MAX_READ = 5_000_000;

const TAG = String.raw`<(?:tool_call|tools|function_call|TOOLCALL)>|<\|(?:python_tag|tool_call)\|>|\[TOOL_CALLS\]`;
const FENCE = '```(?:json|tool_call|tool_code|tool|xml)?[ \\t]*\\r?\\n?';
const OPENER = new RegExp(
  [
    `(?:${FENCE})?(?=${MARKUP_OPENER})`,
    `(?:${FENCE})?(?:${TAG})\\s*(?:${FENCE})?`,
    `(?:${FENCE})?(?=<function=)`,
    `${FENCE}\\s*(?=[{[])`,
    '^\\s*(?=[{[])',
  ].join('|'),
  'gi',
);
const FENCED_CLOSER = /^(?:\s*<\/\w+>)*(?:\s*```)?(?:\s*<\/tool_call>)?/;
const CLOSER = /^(?:\s*<\/(?:function|tool_call|tools|function_call|TOOLCALL)>)*/;

/** Takes the calls to `tools` out of a reply's text. With `anyName`, a tagged call counts whatever it names. */
export function recoverCalls(
  text: string,
  tools: string[],
  anyName = false,
): { text: string; calls: WrittenCall[] } {
  const calls: WrittenCall[] = [];
  let prose = '';
  let done = 0;
  let read = 0;
  for (const { index, 0: opener } of text.matchAll(OPENER)) {
    if (index < done) continue;
    if ((read += text.length - index) > MAX_READ) break;
    // What follows a result that the model made up rests on that fiction.
    if (calls.length > 0 && text.slice(done, index).includes(RESULT_TAG)) break;
    const rest = text.slice(index + opener.length);
    const found = readMarkupCall(rest) ?? readFunctionTag(rest) ?? readJsonCalls(rest) ?? readNamedCall(rest);
    const isAllowed = ({ name }: WrittenCall): boolean =>
      tools.includes(name) || (anyName && opener.includes('<'));
    // Between backticks, a call is being quoted.
    if (!found?.calls.every(isAllowed) || text[index - 1] === '`') continue;
    calls.push(...found.calls.slice(0, MAX_CALLS));
    prose += text.slice(done, index);
    done = index + opener.length + found.length;
    done += (opener.includes('```') ? FENCED_CLOSER : CLOSER).exec(text.slice(done))?.[0].length ?? 0;
  }
  if (calls.length === 0) return { text, calls };
  return { text: (prose + text.slice(done).split(RESULT_TAG)[0]).trim(), calls: calls.slice(0, MAX_CALLS) };
}

/** Tokens such as `<|call|>`, `<｜tool▁sep｜>` and `[TOOL_CALLS]`, and tags such as `<function_call>`. */
const CONTROL_TOKEN =
  /<\/?[|｜‖][^<>\n]{1,60}>|<[\w:-]{1,40}[|｜]>|\[\/?(?:END_)?TOOL_\w+\]|<\/?[\w:-]{0,20}(?:tool|function|invoke|action)[\w:-]{0,20}(?:[\s=][^<>\n]{0,80})?>/gi;
/** How far from such a token a tool's name counts, in characters. */
const NEARBY = 80;

/** Whether text in which no call could be read was meant as one, in some markup that is unknown here. */
export function hasUnreadCall(text: string, tools: string[]): boolean {
  // Code is being quoted.
  const prose = text.replace(/```[^]*?```|`[^`\n]*`/g, '');
  const namesTool = (part: string): boolean => part.split(/[^\w-]+/).some((word) => tools.includes(word));
  for (const { index, 0: token } of prose.matchAll(CONTROL_TOKEN)) {
    if (namesTool(prose.slice(Math.max(index - NEARBY / 4, 0), index + token.length + NEARBY))) return true;
  }
  // Or the name is itself the tag: `<read_file><path>…`.
  const tags = new Set([...prose.matchAll(/<([\w-]+)>\s*[<{]/g)].map(([, tag]) => tag));
  return tools.some((name) => tags.has(name) && prose.includes(`</${name}>`));
}

/** Hermes and most others: `{"name": …, "arguments": …}`, a list of these, or several in a row. */
function readJsonCalls(text: string, inRow = 1): Found | undefined {
  if (inRow > MAX_CALLS || !/^[{[]/.test(text)) return undefined;
  const end = endOfJson(text, 0);
  const value = end < 0 ? undefined : parseJson(tidyJson(text.slice(0, end)));
  if (value === undefined) return readBrokenCall(text);
  const calls = [value].flat().map(jsonCall);
  if (calls.length === 0 || !calls.every((call) => call !== undefined)) return undefined;
  const gap = /^[\s,;]*(?=\{)/.exec(text.slice(end))?.[0].length;
  const next = gap === undefined ? undefined : readJsonCalls(text.slice(end + gap), inRow + 1);
  return { calls: [...calls, ...(next?.calls ?? [])], length: next ? end + (gap ?? 0) + next.length : end };
}

function jsonCall(value: Json): WrittenCall | undefined {
  const outer = asObject(value);
  const call = isObject(outer.function) ? outer.function : outer;
  const name = asText(call.name ?? call.tool ?? call.function);
  const args = call.arguments ?? call.parameters ?? call.args ?? call.input;
  // A tool's definition, or a package.json whose name happens to be a tool's, is not a call.
  const isCall = args === undefined ? Object.keys(call).length === 1 : !('description' in call);
  if (!name || !isCall) return undefined;
  return { name, arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}) };
}

/** Kept as written, so that the model is told what is wrong with it. */
function readBrokenCall(text: string): Found | undefined {
  const head = /^\[?\s*\{\s*"name"\s*:\s*"([\w.-]+)"\s*,\s*"(?:arguments|parameters)"\s*:\s*/.exec(text);
  if (!head?.[1]) return undefined;
  const closed = text.search(/<\/tool_call>|\n```\s*$/m);
  const length = closed < 0 ? text.length : closed;
  const written = text.slice(head[0].length, length).trim();
  if (closed < 0) return { calls: [{ name: head[1], arguments: written, cut: true }], length };
  const isWhole = endOfJson(written, 0) === written.length;
  return { calls: [{ name: head[1], arguments: isWhole ? written : written.replace(/\}$/, '') }], length };
}

/** Qwen3-Coder: `<function=NAME><parameter=KEY>value</parameter></function>`. Llama puts JSON inside. */
function readFunctionTag(text: string): Found | undefined {
  const head = /^<function=([\w.-]+)>\s*/.exec(text);
  if (!head?.[1]) return undefined;
  if (text[head[0].length] === '{') return withJsonArguments(head[1], text, head[0].length);
  const parameter =
    /\s*<parameter=([\w.-]+)>(?:\r?\n)?([^]*?)(?:\r?\n)?(?:<\/parameter>|(?=\n<parameter=|\n<\/function>))/y;
  return withTaggedArguments(head[1], text, head[0].length, parameter);
}

/** Mistral: `NAME[ARGS]{…}`. GLM: `NAME<arg_key>KEY</arg_key><arg_value>value</arg_value>`. */
function readNamedCall(text: string): Found | undefined {
  const head = /^([\w.-]+)\s*(?:\[ARGS\])?(?=\{|<arg_key>|<\/tool_call>)/.exec(text);
  if (!head?.[1]) return undefined;
  if (text[head[0].length] === '{') return withJsonArguments(head[1], text, head[0].length);
  const pair = /\s*<arg_key>([\w.-]+)<\/arg_key>\s*<arg_value>([^]*?)<\/arg_value>/y;
  return withTaggedArguments(head[1], text, head[0].length, pair);
}

/** Every value stays a string here. `parseArguments` knows the schema, and gives each its type. */
function withTaggedArguments(name: string, text: string, start: number, pair: RegExp): Found {
  const entries: [string, string][] = [];
  let end = (pair.lastIndex = start);
  for (let match = pair.exec(text); match; match = pair.exec(text)) {
    entries.push([match[1] ?? '', match[2] ?? '']);
    end = pair.lastIndex;
  }
  const call = { name, arguments: JSON.stringify(Object.fromEntries(entries)) };
  const isClosed = Boolean(CLOSER.exec(text.slice(end))?.[0]);
  return isClosed ? { calls: [call], length: end } : { calls: [{ ...call, cut: true }], length: text.length };
}
