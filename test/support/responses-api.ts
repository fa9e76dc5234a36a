// A stand-in for OpenAI's Responses API, after its documentation and recorded replies.

/** What OpenAI would refuse in this request when it stores nothing, if anything. */
export function responsesFault({ store, input, tools = [], messages, max_output_tokens = 16 }) {
  if (messages) return "Unsupported parameter: 'messages'.";
  if (store !== false) return 'store must be false';
  if (max_output_tokens < 16) return "Invalid 'max_output_tokens': integer below minimum value.";
  if (tools.some((tool) => !tool.name || tool.strict !== false)) return 'tools must be flat, and not strict';
  const waiting = new Set();
  for (const [index, item] of input.entries()) {
    if (item.type === 'reasoning') {
      if (!item.encrypted_content) return 'Items are not persisted when `store` is set to false.';
      const next = input[index + 1];
      if (!/^(reasoning|function_call|assistant)$/.test(next?.role ?? next?.type))
        return "Item of type 'reasoning' was provided without its required following item.";
    }
    if (item.type === 'function_call') {
      if (!/^[\w-]{1,64}$/.test(item.call_id) || waiting.has(item.call_id))
        return `input[${index}].call_id is invalid`;
      waiting.add(item.call_id);
    }
    if (item.type === 'function_call_output' && !waiting.delete(item.call_id))
      return `input[${index}] has no call`;
  }
  if (waiting.size > 0) return `No tool output found for function call ${[...waiting]}.`;
}

export function* responsesEvents({ text, reasoning, calls, finish }, usage) {
  const items = [
    reasoning.length > 0 && [
      {
        type: 'reasoning',
        summary: [{ type: 'summary_text', text: reasoning.join('') }],
        encrypted_content: btoa(reasoning.length),
      },
      'reasoning_summary_text',
      reasoning,
    ],
    text.length > 0 && [
      { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: text.join('') }] },
      'output_text',
      text,
    ],
    ...calls.map(({ id, name, pieces }) => [
      { type: 'function_call', call_id: id, name, arguments: pieces.join('') },
      'function_call_arguments',
      pieces,
    ]),
  ].filter(Boolean);

  yield { type: 'response.created', response: { status: 'in_progress', error: null } };
  for (const [output_index, [whole, kind, pieces]] of items.entries()) {
    const item = { id: `item_${output_index}`, ...whole };
    yield {
      type: 'response.output_item.added',
      output_index,
      item: { ...item, arguments: '', content: [], summary: [] },
    };
    for (const delta of pieces)
      yield { type: `response.${kind}.delta`, output_index, item_id: item.id, delta };
    yield { type: 'response.output_item.done', output_index, item };
  }
  yield 'end';
  const status = finish === 'length' ? 'incomplete' : 'completed';
  const incomplete_details = finish === 'length' ? { reason: 'max_output_tokens' } : null;
  yield {
    type: `response.${status}`,
    response: {
      status,
      incomplete_details,
      usage: { input_tokens: usage.input, output_tokens: usage.output },
    },
  };
}
