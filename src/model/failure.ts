import { readAtMost } from '../../common/read-bytes';
import { asCount, asObject, asText, parseJson } from './json';
import type { Json } from './model';

interface Refusal {
  /** Absent for an error in the middle of a stream. */
  status?: number;
  body: string;
  /** In milliseconds. */
  retryAfter?: number;
}

/** What went wrong, as it was seen and before it is explained. It may hold the key, so it is never shown. */
export class ServerFailure extends Error {
  constructor(readonly seen: Refusal | 'no-answer' | 'cut' | 'stalled') {
    super('The model request failed.');
  }
}

const MAX_REFUSAL = 2 ** 20;

export async function refusalText(response: Response): Promise<string> {
  return new TextDecoder().decode(await readAtMost(response, MAX_REFUSAL).catch(() => undefined));
}

export function retryAfter(headers: Headers): number | undefined {
  const exact = Number.parseFloat(headers.get('retry-after-ms') ?? '');
  const told = headers.get('retry-after') ?? '';
  const wait =
    exact >= 0 ? exact : /^[\d.]+$/.test(told) ? Number(told) * 1000 : Date.parse(told) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/** The human words in an error body, and the status that it claims for itself. */
export function readRefusal(body: string): { words: string; status?: number } {
  const parsed = parseJson(body);
  if (parsed === undefined) {
    const title = /<title>([^<]*)/i.exec(body)?.[1];
    return { words: body.trimStart().startsWith('<') ? `a web page (${title ?? 'untitled'})` : body.trim() };
  }
  const outer = asObject([parsed].flat()[0]);
  const error = asObject(outer.error ?? outer);
  // OpenRouter wraps the words of the provider behind it.
  const said = [error.message ?? outer.error ?? outer.detail ?? parsed, asObject(error.metadata).raw];
  const status = asCount(error.status_code ?? error.code);
  return {
    words: said.map(inWords).filter(Boolean).join(': '),
    status: status && status >= 400 && status < 600 ? status : undefined,
  };
}

const inWords = (value: Json | undefined): string =>
  value == null ? '' : asText(value) || JSON.stringify(value);
