import { redact } from '../../../common/redact';
import { APIS } from '../../../common/model-apis';
import { apiOf, type Endpoint } from '../endpoint';
import { readRefusal, type ServerFailure } from '../failure';
import { keyFix, keyProblem, modelFix, startFix, toolsFix, windowFix } from './fixes';
import type { FailureKind } from '../model';
import { apisNamedIn, NO_TOOLS } from './lessons';

export interface Explanation {
  kind: FailureKind;
  message: string;
  fix: string;
  /** How long waiting might help. 'never' for what cannot succeed. */
  retry: 'never' | 'once' | 'briefly' | 'patiently' | 'while-loading';
  /** The wait that the server asked for, in milliseconds. */
  retryAfter?: number;
  /** The window, when a refusal tells it. */
  window?: number;
  /** What the server said, without secrets. */
  words?: string;
  /** A refusal of the request that none of the known wordings fits. */
  isUnexplained?: boolean;
}

export interface Circumstances {
  endpoint: Endpoint;
  window: number;
  secrets: string[];
  hasKey: boolean;
}

const OVERFLOW =
  /context[ _](length|size|window)|prompt is too long|reduce the length of the messages|too large for model with|input token count.*exceeds the maximum|maximum prompt length|exceeded model token limit|request[ _]too[ _]large|range of input length|input (is )?too (long|large)|too many (input )?tokens|exceed context limit/i;
const WINDOW =
  /(?:"n_ctx":|maximum (?:context|prompt) length is|context size \(|context length of only|context length \(|for model with|tokens >|tokens allowed \(|\(I?TPM\): Limit|input length should be \[1,)\s*(\d{3,})/i;
const BAD_KEY =
  /api[ _-]?key.*(invalid|not valid|incorrect|expired)|(invalid|incorrect|pass a valid).*api[ _-]?key/i;
const NO_CREDIT = /insufficient[ _](quota|credits|balance|funds)|credit balance|exceeded your current quota/i;
const NO_MODEL =
  /model.*(not found|not exist|decommissioned|not a valid)|(invalid|unknown|no such|valid)[ _]model|model_not_found|no models loaded/i;
/** A sampled call that the server itself could not parse. Another sample may do. */
const BAD_SAMPLE =
  /tool_use_failed|output_parse_failed|tool call validation failed|(error parsing|(failed|unable) to parse) (the )?(tool[ _]call|function call|input at pos)|malformed_function_call|invalid tool call arguments|schema_enforcement_failed/i;

/** A smaller limit counts requests, not tokens. */
const MIN_WINDOW = 1000;
const MAX_WORDS = 600;
const TRY_AGAIN = 'Try again. If it keeps happening, look at the server’s log or status page.';

/** Names the cause of a failure and its fix, and says whether to retry. */
export function explain({ seen }: ServerFailure, circumstances: Circumstances): Explanation {
  const { endpoint, secrets } = circumstances;
  const server = endpoint.preset === 'tab' ? 'The model in this tab' : new URL(endpoint.baseUrl).host;
  if (seen === 'no-answer') {
    return {
      kind: 'unreachable',
      message: `Could not reach ${server}.`,
      fix: startFix(endpoint),
      retry: 'briefly',
    };
  }
  if (seen === 'cut') {
    const message = `The reply from ${server} was cut off: the stream ended before it was complete.`;
    return { kind: 'cut', message, fix: TRY_AGAIN, retry: 'briefly' };
  }
  if (seen === 'stalled') {
    const fix =
      'Try again. A local model that does not fit in memory can be this slow; if so, use a smaller one.';
    return {
      kind: 'stalled',
      message: `${server} went silent, so the request was given up.`,
      fix,
      retry: 'never',
    };
  }
  const start = seen.body.slice(0, 8000);
  const refusal = readRefusal(seen.body);
  const status = seen.status === 200 ? (refusal.status ?? 200) : (seen.status ?? refusal.status);
  const retryAfter = seen.retryAfter ?? waitInWords(start);
  const { cause, ...verdict } = judge(status, start, retryAfter, circumstances);
  const words = redact(refusal.words, secrets).replace(/\s+/g, ' ').slice(0, MAX_WORDS);
  const code = status && status >= 400 && endpoint.preset !== 'tab' ? ` (HTTP ${status})` : '';
  const message = `${server} ${cause}${code}${words ? `: ${words}` : '.'}`;
  return { ...verdict, message, words, retryAfter };
}

/** A browser hides Retry-After unless the server exposes it, but several say it in the body too. */
function waitInWords(body: string): number | undefined {
  const told = /(?:try again in|retry in|"retryDelay":) ?"?(?:(\d+)h)?(?:(\d+)m(?!s))?([\d.]+) ?(ms|s)/i.exec(
    body,
  );
  if (!told) return undefined;
  const [, hours = 0, minutes = 0, rest, unit] = told;
  return (Number(hours) * 60 + Number(minutes)) * 60_000 + Number(rest) * (unit === 'ms' ? 1 : 1000);
}

type Verdict = Omit<Explanation, 'message'> & { cause: string };

/** Wording comes before status: llama.cpp has sent an overflow as a 500, and Gemini a bad key as a 400. */
function judge(
  status: number | undefined,
  body: string,
  retryAfter: number | undefined,
  { endpoint, window: assumed, hasKey }: Circumstances,
): Verdict {
  const final = (kind: FailureKind, cause: string, fix: string): Verdict => ({
    kind,
    cause,
    fix,
    retry: 'never',
  });

  if (status === 401 || BAD_KEY.test(body))
    return { kind: 'auth', ...keyProblem(endpoint, hasKey), retry: 'never' };
  if (status === 402 || (NO_CREDIT.test(body) && retryAfter === undefined)) {
    return final(
      'quota',
      'says that the account is out of credit',
      'Add credit, or switch to another model.',
    );
  }
  // A request that is larger than a whole minute's allowance never gets through, however long it waits.
  const allowance = /\bLimit:? ([\d,]*\d),.*?Requested:? ([\d,]*\d)/i.exec(body);
  const [limit = 0, requested = 0] =
    allowance?.slice(1).map((count) => Number(count.replaceAll(',', ''))) ?? [];
  if (limit >= MIN_WINDOW && requested > limit) {
    const fix =
      'Compact the conversation, or start a new session. For larger requests, raise the account’s rate limit.';
    return { ...final('overflow', 'takes no request this large from this account', fix), window: limit };
  }
  if (status === 429 && !/request too large/i.test(body)) {
    const fix = 'Wait a little and try again, or switch to another model.';
    return { kind: 'rate-limit', cause: 'is limiting the rate of requests', fix, retry: 'patiently' };
  }
  // Before the other wordings, as it may quote whatever the model wrote.
  if (BAD_SAMPLE.test(body)) {
    return { kind: 'bad-call', cause: 'could not parse the model’s call', fix: TRY_AGAIN, retry: 'once' };
  }
  if (status === 413 || OVERFLOW.test(body)) {
    const window = Number(WINDOW.exec(body)?.[1]) || undefined;
    const fix = `Compact the conversation, or start a new session. ${windowFix(endpoint, window ?? assumed)}`;
    return { ...final('overflow', 'cannot fit the request in the model’s context window', fix), window };
  }
  const api = apiOf(endpoint);
  const [wanted] = status && status < 500 ? apisNamedIn(body, api) : [];
  if (wanted) {
    // The client switches by itself, so this shows only when that API has failed too.
    const fix = `Use an address that serves the ${APIS[wanted].label} API for this model, or choose another model.`;
    return final('bad-request', `refused the request on its ${APIS[api].label} API`, fix);
  }
  if (NO_TOOLS.test(body)) return final('no-tools', 'has no tool calls for this model', toolsFix(endpoint));
  if (NO_MODEL.test(body))
    return final('unknown-model', `has no model "${endpoint.model}"`, modelFix(endpoint));
  if (status === 403) return final('auth', 'refused access', keyFix(endpoint));
  if (/loading model|model is (still |currently )?loading/i.test(body) && (status ?? 503) === 503) {
    return {
      kind: 'server',
      cause: 'is still loading the model',
      fix: 'Wait, then try again.',
      retry: 'while-loading',
    };
  }
  if (status === 404 || status === 405 || (status === 200 && !/"error"/.test(body))) {
    const address = 'It should be the base of an OpenAI-compatible API, and usually ends in /v1.';
    if (api === 'chat') {
      return final(
        'bad-request',
        'has no chat API at this address, and answered',
        `Correct the address. ${address}`,
      );
    }
    const fix = `Choose another API in the endpoint’s settings, or with \`--api\`. Or correct the address. ${address}`;
    return final('bad-request', `has no ${APIS[api].label} API at this address, and answered`, fix);
  }
  if (/content_filter|reason "refusal"/.test(body)) {
    return final(
      'bad-request',
      'stopped at its content filter',
      'Reword the request, or switch to another model.',
    );
  }
  if (/requires more system memory|out of memory/i.test(body)) {
    return final(
      'server',
      'has too little memory',
      'Use a smaller model or context window, or close other programs.',
    );
  }
  const isOurs = status !== undefined && status >= 400 && status < 500 && status !== 408 && status !== 409;
  if (isOurs || (status === undefined && /invalid_request_error|invalid_prompt/.test(body))) {
    const fix = 'Check the output limit, reasoning effort and extra body in the endpoint’s settings.';
    return { ...final('bad-request', 'refused the request', fix), isUnexplained: true };
  }
  return { kind: 'server', cause: 'failed', fix: TRY_AGAIN, retry: 'briefly' };
}
