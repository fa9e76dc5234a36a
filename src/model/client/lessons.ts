// What a refusal teaches about a server. This covers proxies, new models and servers that have no preset.
import { API_IDS, APIS, type Api } from '../../../common/model-apis';
import { NINE_CHARACTERS, type Quirks } from '../request/quirks';

/** A change to the requests that might avoid a refusal. */
export interface Lesson {
  change: Partial<Quirks>;
  /** For the user, when the change takes something away or goes against a setting. */
  notice?: string;
}

export interface Refusal {
  status: number | undefined;
  body: string;
  /** The names of the refused request's tools, in order. */
  tools: string[];
}

export const NO_TOOLS =
  /not support (tools|tool (use|call)|function call)|(tools?|tool use|(tool|function) calling)\W+(is |are )?(not supported|unsupported|not enabled)|enable-auto-tool-choice|requires --jinja|that support tool use/i;

/** Signed or encrypted reasoning that no longer holds, as the history before it or the key has changed. */
export const STALE_REASONING =
  /invalid\W+signature\W+in\W+(redacted_)?thinking|invalid\W+data\W+in\W+redacted_thinking|bound to a different conversation|thinking\W+blocks .*cannot be modified|invalid_encrypted_content|encrypted content .*could not be|items are not persisted|without its required following item|(corrupted|invalid) thought signature/i;

const BY_WORDING: [RegExp, Partial<Quirks>, string?][] = [
  [
    /function tools with reasoning_effort are not supported/i,
    { effortWithTools: 'none' },
    'Reasoning is now off, as this model cannot both reason and call tools here.',
  ],
  [NO_TOOLS, { tools: 'text' }, 'Tools are now described in the prompt, and called in text.'],
  [/max_tokens.*max_completion_tokens/i, { outputLimit: 'max_completion_tokens' }],
  [
    /reasoning_content.*(must be passed back|is missing)|missing.*reasoning_content/i,
    { reasoning: 'reasoning_content' },
  ],
  [/reasoning(_content|_details)?\b.*(unsupported|not permitted)/i, { reasoning: 'none' }],
  [/thought_signature/i, { signatures: true }],
  [/tool call id.*(length of 9|length 9)/i, { callId: NINE_CHARACTERS }],
  [/unexpected role 'user' after role 'tool'|roles must alternate/i, { alternate: true }],
  [/system role not supported|developer instruction is not enabled/i, { systemRole: false }],
  [
    /image.*(not supported|only supported)|(not support|that support).*image|not a multimodal|could not process image|(invalid|unsupported) image|unknown variant\W+image/i,
    { images: false },
    'Images are now left out.',
  ],
  [/thinking.*enabled.*not supported/i, { thinking: 'adaptive' }],
  [/adaptive.*(not supported|does not match)|not support.*adaptive/i, { thinking: 'enabled' }],
  [
    /thinking.*disabled.*not supported|thinking.*cannot be (disabled|turned off)/i,
    { canDisableThinking: false },
    'This model cannot stop reasoning, so it now reasons as little as it can.',
  ],
];

const NO_EFFORT = 'Reasoning effort is now left out, so the model’s default applies.';

/** Fields that a request can do without, by the words with which a refusal names them. */
const OPTIONAL_FIELDS: [field: string, wording: RegExp, notice?: string][] = [
  ['stream_options', /stream_options/],
  ['reasoning.summary', /reasoning[. ]summar/],
  ['include', /encrypted[ _]content|['"`]include\b/i],
  ['reasoning_effort', /reasoning_effort/, NO_EFFORT],
  ['reasoning.effort', /reasoning\.effort/, NO_EFFORT],
  ['output_config.effort', /effort|output_config/, NO_EFFORT],
  ['temperature', /temperature/, 'Temperature is now left out.'],
  ['prompt_cache_key', /prompt_cache_key/],
  ['stop', /stop/],
  ['thinking', /thinking/, 'Requests no longer ask for thinking, so the model may not reason.'],
];
const REFUSED =
  /unsupported|not support|unrecognized|unknown|not permitted|not allowed|unavailable|extra_forbidden|deprecated|must be verified|may only be|expected `thinking`/i;

/** A reply's shape is checked when it arrives, so a server need not enforce it. */
const REPLY_SCHEMA_FIELDS = ['response_format', 'text.format', 'output_config.format'];

/** The likeliest first. */
export function lessonsFrom(refusal: Refusal, quirks: Quirks): Lesson[] {
  const { body, status } = refusal;
  const omitting = (...fields: string[]): Partial<Quirks> => ({ omit: [...quirks.omit, ...fields] });
  const fields = REFUSED.test(body) ? OPTIONAL_FIELDS.filter(([, wording]) => wording.test(body)) : [];
  const ceiling = Number(/max_tokens: \d+ > (\d+)/.exec(body)?.[1]);
  // Servers refuse a reply's schema in too many ways to list.
  const isOurFault = status === 400 || status === 422 || /response_format|json_schema/.test(body);
  return [
    ...refusedTool(refusal, quirks),
    ...BY_WORDING.filter(([wording]) => wording.test(body)).map(([, change, notice]) => ({ change, notice })),
    ...fields.map(([field, , notice]) => ({ change: omitting(field), notice })),
    ...(ceiling ? [{ change: { maxOutputTokens: ceiling } }] : []),
    ...(body.includes('cache_control') ? lessCaching(quirks) : []),
    ...(isOurFault ? [{ change: omitting(...REPLY_SCHEMA_FIELDS) }] : []),
  ];
}

function lessCaching({ api, cache }: Quirks): Lesson[] {
  if (api === 'messages' && cache === 'automatic') return [{ change: { cache: 'blocks' } }];
  return [
    { change: { cache: 'none' }, notice: 'Requests no longer ask for caching, so they may cost more.' },
  ];
}

const ABOUT_A_SCHEMA = /schema|parameters|properties|\.name\b|description/i;
/** As in `tools.3.input_schema`, `tools[3].function`, `["tools", 3]` and `tools[0].function_declarations[3]`. */
const TOOL_POSITION = /function_?declarations\W{1,3}(\d+)|\btools\W{1,4}(\d+)(?!\W+function_?declarations)/i;

function refusedTool({ body, tools }: Refusal, quirks: Quirks): Lesson[] {
  if (!ABOUT_A_SCHEMA.test(body)) return [];
  const [, declaration, position] = TOOL_POSITION.exec(body) ?? [];
  const mentioned = [...body.matchAll(/(?:function|tool)(?: name)?[\s:]+(?:\\?["'`])?([\w-]+)/gi)];
  const name =
    mentioned.map(([, word = '']) => word).find((word) => tools.includes(word)) ??
    tools[Number(declaration ?? position)];
  if (!name) return [];
  const notice = `The tool ${name} is now left out, so the model cannot use it.`;
  return [{ change: { refusedTools: [...quirks.refusedTools, name] }, notice }];
}

const API_NAMES: Record<Api, RegExp> = {
  chat: /chat\\?\/completions|chat completions/i,
  responses: /\/responses\b|responses['"`]? (api|endpoint)/i,
  messages: /v1\\?\/messages\b|messages['"`]? (api|endpoint)/i,
};

/** The other APIs that a refusal names. A link to some documentation names none. */
export function apisNamedIn(body: string, current: Api): Api[] {
  const words = body.replace(/https?:[^\s"]*\/(docs|guides|api-reference)\b[^\s"]*/g, '');
  const named = API_IDS.filter((api) => API_NAMES[api].test(words));
  const others = named.filter((api) => api !== current);
  // "This model is not supported with the Responses API" leaves the one that every server has.
  const isDeadEnd =
    current !== 'chat' && named.length > 0 && /model.*(not supported|not available)/i.test(words);
  return others.length === 0 && isDeadEnd ? ['chat'] : others;
}

export const switchNotice = (api: Api): string => `Switched to the ${APIS[api].label} API.`;
