import { MAX_JSON_DEPTH } from '../../../common/json';
import { asObject, isObject, parseJson } from '../json';
import { endOfJson, tidyJson } from './loose-json';
import type { Json, JsonObject } from '../model';

export type ParsedArguments =
  | { ok: true; value: JsonObject; /** What was changed, in words for a person. */ mended: string[] }
  | { ok: false; error: string };

/** The names that models bring from other agents' tools, in lower case without separators. */
const SYNONYMS = [
  ['path', 'filepath', 'file', 'filename', 'targetfile', 'absolutepath', 'directory', 'dir'],
  ['content', 'contents', 'text', 'filetext', 'filecontent'],
  ['oldtext', 'oldstring', 'oldstr', 'old', 'search', 'find'],
  ['newtext', 'newstring', 'newstr', 'new', 'replace', 'replacement'],
  ['command', 'cmd', 'script'],
  ['pattern', 'query', 'regex'],
  ['expression', 'expr'],
  ['offset', 'startline'],
  ['replaceall', 'all', 'global'],
  ['context', 'contextlines', 'c'],
  ['ignorecase', 'caseinsensitive', 'i'],
];

const WRAPPERS = ['arguments', 'parameters', 'args', 'input'];

/**
 * Reads a call's arguments, mending the slips that can mean only one thing. It does not validate:
 * whatever is still wrong is left for the tool's schema to name.
 */
export function parseArguments(text: string, parameters: JsonObject): ParsedArguments {
  const mended: string[] = [];
  const source = text
    .trim()
    .replace(/^```(?:json)?([^]*)```$/, '$1')
    .trim();
  let value = source === '' ? null : parseJson(source);
  if (value === undefined) {
    value = parseJson(tidyJson(source));
    if (value === undefined) return { ok: false, error: syntaxError(source) };
    mended.push('tidied the JSON');
  }
  if (typeof value === 'string' && isObject(parseJson(value))) {
    value = asObject(parseJson(value));
    mended.push('decoded JSON that was inside a string');
  }
  if (value === null || (Array.isArray(value) && value.length === 0)) value = {};
  if (!isObject(value)) {
    const names = Object.keys(asObject(parameters.properties));
    const shape = `{${names.map((name) => `"${name}": …`).join(', ')}}`;
    return { ok: false, error: `The arguments must be one JSON object, shaped like ${shape}.` };
  }
  return { ok: true, value: mendObject(unwrap(value, parameters, mended), parameters, mended), mended };
}

function syntaxError(source: string): string {
  if (source.startsWith('{') && endOfJson(source, 0) < 0) {
    return 'The arguments are not valid JSON: they end before a string or object is closed. Send them again in full.';
  }
  try {
    JSON.parse(source);
    return `The arguments nest more than ${MAX_JSON_DEPTH.fromModel} levels deep. Send simpler ones.`;
  } catch (error) {
    return `The arguments are not valid JSON: ${(error as SyntaxError).message}. Inside a string, write \\" for a quote and \\\\ for a backslash.`;
  }
}

function unwrap(value: JsonObject, schema: JsonObject, mended: string[]): JsonObject {
  const [name = '', ...others] = Object.keys(value);
  const inner = value[name];
  const isWrapper = others.length === 0 && WRAPPERS.includes(name) && !(name in asObject(schema.properties));
  if (!isWrapper || !isObject(inner) || !schema.properties) return value;
  mended.push(`unwrapped ${name}`);
  return inner;
}

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

function intendedName(given: string, free: string[]): string {
  const synonyms = SYNONYMS.find((group) => group.includes(plain(given))) ?? [plain(given)];
  const [only, ...others] = free.filter((name) => synonyms.includes(plain(name)));
  return only !== undefined && others.length === 0 ? only : given;
}

function mendObject(value: JsonObject, schema: JsonObject, mended: string[]): JsonObject {
  const properties = asObject(schema.properties);
  const required = Array.isArray(schema.required) ? schema.required : [];
  const result = new Map<string, Json>();
  for (const [given, item] of Object.entries(value)) {
    const free = Object.keys(properties).filter((name) => !Object.hasOwn(value, name) && !result.has(name));
    const name = Object.hasOwn(properties, given) ? given : intendedName(given, free);
    if (name !== given) mended.push(`read ${given} as ${name}`);
    const property = asObject(properties[name]);
    const types = typesOf(property);
    const isBlank = item === null ? !types.includes('null') : item === '' && !types.includes('string');
    if (isBlank && types.length > 0 && !required.includes(name)) mended.push(`left out the empty ${name}`);
    else result.set(name, mendValue(name, item, property, mended));
  }
  return Object.fromEntries(result);
}

function typesOf(schema: JsonObject): Json[] {
  const choices = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(choices)) return choices.flatMap((choice) => typesOf(asObject(choice)));
  return [schema.type ?? []].flat().map((type) => (type === 'integer' ? 'number' : type));
}

const typeOf = (value: Json): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

function mendValue(name: string, given: Json, schema: JsonObject, mended: string[]): Json {
  const types = typesOf(schema);
  let value = given;
  if (!types.includes(typeOf(given))) {
    const meant = typeof given === 'string' ? parseJson(tidyJson(given)) : scalarAsText(given);
    if (meant != null && types.includes(typeOf(meant))) {
      value = meant;
      mended.push(`read ${name} as ${/^[ao]/.test(typeOf(meant)) ? 'an' : 'a'} ${typeOf(meant)}`);
    }
  }
  if (Array.isArray(value)) return value.map((item) => mendValue(name, item, asObject(schema.items), mended));
  return isObject(value) ? mendObject(value, schema, mended) : value;
}

/** Only whole numbers: 1.10 would come back as "1.1". */
function scalarAsText(value: Json): string | undefined {
  return Number.isSafeInteger(value) ? String(value) : undefined;
}
