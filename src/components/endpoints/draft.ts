import { messageOf } from '../../../common/errors';
import { randomId } from '../../../common/id';
import { Endpoint } from '../../model/endpoint';
import { isObject, parseJson } from '../../model/json';
import { PRESETS, type PresetId } from '../../model/presets';
import { RESERVED_FIELDS } from '../../model/request/fields';
import { KEY_PLACEHOLDER } from '../../model/server/headers';
import { fileName } from '../../model/tab/files';
import { apiIn, normalizeUrl, presetFor } from '../../model/url';

/** An endpoint as its form holds it: as typed, and perhaps not yet valid. */
export interface Draft extends Pick<
  Endpoint,
  'id' | 'preset' | 'model' | 'models' | 'textOnly' | 'toolProtocol' | 'images'
> {
  label: string;
  address: string;
  contextWindow: string;
  maxOutputTokens: string;
  temperature: string;
  reasoningEffort: NonNullable<Endpoint['reasoningEffort']> | '';
  api: NonNullable<Endpoint['api']> | '';
  extraHeaders: string;
  extraBody: string;
}

export type DraftErrors = Partial<Record<keyof Draft, string>>;

export function draftOf(endpoint: Partial<Endpoint> & Pick<Endpoint, 'preset'>): Draft {
  const { preset, extraHeaders = {}, extraBody = {} } = endpoint;
  return {
    id: endpoint.id ?? randomId(),
    preset,
    label: endpoint.label ?? '',
    address: endpoint.baseUrl ?? PRESETS[preset].urls[0] ?? '',
    model: endpoint.model ?? '',
    models: endpoint.models ?? [],
    contextWindow: String(endpoint.contextWindow ?? ''),
    maxOutputTokens: String(endpoint.maxOutputTokens ?? ''),
    temperature: String(endpoint.temperature ?? ''),
    reasoningEffort: endpoint.reasoningEffort ?? '',
    api: endpoint.api ?? '',
    extraHeaders: Object.entries(extraHeaders)
      .map(([name, value]) => `${name}: ${value}`)
      .join('\n'),
    extraBody: Object.keys(extraBody).length > 0 ? JSON.stringify(extraBody, null, 2) : '',
    toolProtocol: endpoint.toolProtocol ?? 'native',
    textOnly: endpoint.textOnly ?? [],
    images: endpoint.images ?? true,
  };
}

/** The endpoint that a form describes, or what is wrong with each of its fields. */
export function readDraft(draft: Draft): { endpoint?: Endpoint; errors: DraftErrors } {
  const errors: DraftErrors = {};
  function field<Value>(name: keyof Draft, read: (text: string) => Value): Value | undefined {
    try {
      return read(String(draft[name]).trim());
    } catch (error) {
      errors[name] = messageOf(error);
      return undefined;
    }
  }
  const inTab = draft.preset === 'tab';
  const baseUrl = field('address', inTab ? readModelLink : normalizeUrl);
  const settings = {
    contextWindow: field('contextWindow', (text) => readTokens(text, 512)),
    maxOutputTokens: field('maxOutputTokens', (text) => readTokens(text, 1)),
    temperature: field('temperature', readTemperature),
    extraHeaders: field('extraHeaders', readHeaders),
    extraBody: field('extraBody', readBody),
  };
  if (!baseUrl || Object.keys(errors).length > 0) return { errors };
  const preset = inTab ? 'tab' : presetAt(baseUrl, draft.preset);
  const endpoint = Endpoint.parse({
    ...draft,
    ...settings,
    preset,
    baseUrl,
    label: draft.label.trim() || (preset === 'custom' ? new URL(baseUrl).host : PRESETS[preset].label),
    model: inTab ? fileName(baseUrl).replace(/(-\d{5}-of-\d{5})?\.gguf$/i, '') : draft.model.trim(),
    reasoningEffort: draft.reasoningEffort || undefined,
    api: inTab ? undefined : draft.api || apiIn(draft.address),
  });
  return { endpoint, errors };
}

/** A provider's host says more than the button that was pressed, and a mere port says less. */
function presetAt(url: string, chosen: PresetId): PresetId {
  const guessed = presetFor(url);
  return chosen === 'custom' || PRESETS[guessed].kind === 'hosted' ? guessed : chosen;
}

function readModelLink(text: string): string {
  if (!/^(https?|file):\/\/\S+$/i.test(text)) throw new Error('Open a .gguf file, or paste a link to one.');
  // The page about a file on Hugging Face differs from the file by one word.
  return new URL(text.replace(/^(https:\/\/(?:huggingface|hf)\.co\/[^/]+\/[^/]+)\/blob\//, '$1/resolve/'))
    .href;
}

function readTokens(text: string, least: number): number | undefined {
  if (!text) return undefined;
  const [, digits, thousands] = /^(\d{1,9})(k)?$/i.exec(text.replace(/[\s_]|[,.](?=\d{3}\b)/g, '')) ?? [];
  const count = Number(digits) * (thousands ? 1024 : 1);
  if (count >= least) return count;
  throw new Error(`Enter a number of tokens from ${least} up, such as 8192 or 32k.`);
}

function readTemperature(text: string): number | undefined {
  if (!text) return undefined;
  const value = Number(text.replace(',', '.'));
  if (value >= 0 && value <= 2) return value;
  throw new Error('Enter a number from 0 to 2.');
}

function readHeaders(text: string): Record<string, string> {
  const lines = text.split('\n').map((line, index) => ({ line: line.trim(), number: index + 1 }));
  const entries = lines
    .filter(({ line }) => line)
    .map(({ line, number }) => {
      const [, name, value] = /^([\w-]+)\s*:\s*([ -~]+)$/.exec(line) ?? [];
      if (!name || !value) throw new Error(`Write line ${number} as Name: value, in plain ASCII.`);
      if (/^(authorization|(x-)?(goog-)?api-key)$/i.test(name) && !value.includes(KEY_PLACEHOLDER)) {
        throw new Error(
          `Headers are saved for good. Put the key in API key, and write ${KEY_PLACEHOLDER} in its place here.`,
        );
      }
      return [name, value];
    });
  return Object.fromEntries(entries);
}

function readBody(text: string): Endpoint['extraBody'] {
  const body = parseJson(text || '{}');
  if (!isObject(body)) throw new Error('Enter one JSON object, such as {"top_k": 20}.');
  const reserved = RESERVED_FIELDS.find((name) => name in body);
  if (reserved) throw new Error(`Remove "${reserved}": the harness writes that field.`);
  return body;
}

/** Undefined while the address is not one yet. */
export function originOf({ address }: Draft): string | undefined {
  try {
    return new URL(normalizeUrl(address)).origin;
  } catch {
    return undefined;
  }
}
