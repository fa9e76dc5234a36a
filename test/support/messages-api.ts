// A stand-in for Anthropic's Messages API, after its documentation: what it refuses, how it binds thinking to
// the history before it, and what it caches.
import { createHash } from 'node:crypto';
import { estimateTokens } from '../../common/tokens';

const FIELDS =
  /^(model|messages|system|tools|tool_choice|max_tokens|stream|thinking|output_config|cache_control|stop_sequences)$/;
const MIN_CACHED_TOKENS = 1024;
const MAX_MARKS = 4;
const LOOKBACK = 20;

/** A picture is counted by its pixels, and not by its bytes. */
const PICTURE = 'word '.repeat(1000);

const digest = (value) => createHash('sha256').update(JSON.stringify(value)).digest('base64');

/** The prompt, block by block in the order in which it is cached, each with a hash of all up to it. */
function promptOf({ tools = [], system = [], messages }) {
  const blocks = [
    ...tools,
    ...system,
    ...messages.flatMap(({ role, content }) => content.map((block) => ({ role, ...block }))),
  ];
  let [hash, tokens] = ['', 0];
  return blocks.map(({ cache_control, ...block }) => {
    hash = digest([hash, block]);
    tokens += estimateTokens(JSON.stringify(block, (_, part) => (part?.type === 'image' ? PICTURE : part)));
    return { block, hash, tokens, isMarked: Boolean(cache_control) };
  });
}

/** What a thinking block that followed these messages is signed with. */
function signatureAfter(body, count) {
  const messages = body.messages.slice(0, count);
  return digest(
    promptOf({ ...body, messages }).flatMap(({ block }) => (block.type === 'thinking' ? [] : [block])),
  );
}

export function messagesFault(body) {
  const { messages, max_tokens, thinking, tools = [] } = body;
  const extra = Object.keys(body).find((name) => !FIELDS.test(name));
  if (extra) return `${extra}: Extra inputs are not permitted`;
  if (!(max_tokens > 0)) return 'max_tokens: Field required';
  if (
    thinking?.type === 'enabled' &&
    !(thinking.budget_tokens >= 1024 && thinking.budget_tokens < max_tokens)
  )
    return 'budget_tokens must be at least 1024, and less than max_tokens';
  if (/"(minimum|maximum|maxItems)"/.test(JSON.stringify(body.output_config ?? {})))
    return 'a bound is not supported';
  const bad = tools.findIndex(
    ({ input_schema: schema }) => schema.type !== 'object' || schema.oneOf || schema.anyOf || schema.allOf,
  );
  if (bad >= 0)
    return `tools.${bad}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`;
  const prompt = promptOf(body);
  if (prompt.filter(({ isMarked }) => isMarked).length + Boolean(body.cache_control) > MAX_MARKS)
    return 'too many marks';
  if (prompt.some(({ block }) => block.type === 'text' && !block.text.trim()))
    return 'text content blocks must contain non-whitespace text';

  for (const [index, { role, content }] of messages.entries()) {
    const at = `messages.${index}`;
    if (role !== (index % 2 ? 'assistant' : 'user') || content.length === 0)
      return `${at} is empty or out of turn`;
    if (content.at(-1).type === 'thinking') return `${at}: the final block cannot be of that kind`;
    if (content.some((block) => block.type === 'thinking' && block.signature !== signatureAfter(body, index)))
      return `${at}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
    const ids = content.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
    const answers = (messages[index + 1]?.content ?? [])
      .slice(0, ids.length)
      .map((block) => block.tool_use_id);
    if (ids.some((id) => !/^[\w-]+$/.test(id) || !answers.includes(id)))
      return `${at}: tool_use ids were found without tool_result blocks`;
  }
}

/** Entries are written only at marks, and found only within reach of one. Gives the usage of each request. */
export function promptCache() {
  const entries = new Set();
  return (body) => {
    const prompt = promptOf(body);
    const marks = [...prompt.keys()].filter(
      (at) => prompt[at].isMarked || (body.cache_control && at === prompt.length - 1),
    );
    const reached = marks.flatMap((at) => prompt.slice(Math.max(at + 1 - LOOKBACK, 0), at + 1));
    const read = Math.max(0, ...reached.filter(({ hash }) => entries.has(hash)).map(({ tokens }) => tokens));
    const stored = marks.map((at) => prompt[at]).filter(({ tokens }) => tokens >= MIN_CACHED_TOKENS);
    for (const { hash } of stored) entries.add(hash);
    const written = Math.max(read, ...stored.map(({ tokens }) => tokens)) - read;
    return {
      input_tokens: prompt.at(-1).tokens - read - written,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written,
    };
  };
}

export function* messagesEvents({ text, reasoning, calls, finish }, usage, body) {
  const signature = { type: 'signature_delta', signature: signatureAfter(body, body.messages.length) };
  const blocks = [
    reasoning.length > 0 && [
      { type: 'thinking', thinking: '', signature: '' },
      [...reasoning.map((thinking) => ({ type: 'thinking_delta', thinking })), signature],
    ],
    text.length > 0 && [{ type: 'text', text: '' }, text.map((text) => ({ type: 'text_delta', text }))],
    ...calls.map(({ id, name, pieces }) => [
      { type: 'tool_use', id, name, input: {} },
      pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ]),
  ].filter(Boolean);

  yield { type: 'message_start', message: { role: 'assistant', content: [], usage: usage.cache } };
  for (const [index, [content_block, deltas]] of blocks.entries()) {
    yield { type: 'content_block_start', index, content_block };
    for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index };
  }
  yield 'end';
  const stop_reason =
    finish === 'length' ? 'max_tokens' : (finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn'));
  yield { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output } };
  yield { type: 'message_stop' };
}
