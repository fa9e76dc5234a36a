// Tools for servers and models that have none: the prompt describes them, and the model writes its calls
// as text. The tags are those of Hermes and Qwen, which most open models have seen in training.
import { asObject, asText, parseJson } from '../json';
import { memoize } from '../memoize';
import type { Message, ModelRequest, ToolSchema } from '../model';

export const RESULT_TAG = '<tool_response>';

const INTRODUCTION = '# Tools\n\nYou can call these tools:\n<tools>\n';

/** Makes the function that moves a request's tools, calls and results into its messages' text. */
export function textProtocol(): (request: ModelRequest) => ModelRequest & { stop?: string[] } {
  const plain = memoize(plainMessage);
  let toolPrompt: Message = { role: 'system', text: '' };

  return (request) => {
    const messages = request.messages.map(plain);
    if (request.tools.length === 0) return { ...request, messages };
    const text = describeTools(request.tools);
    if (text !== toolPrompt.text) toolPrompt = { role: 'system', text };
    messages.splice(messages[0]?.role === 'system' ? 1 : 0, 0, toolPrompt);
    // Without the stop, a model goes on to make up the result of its own call.
    return { ...request, messages, tools: [], stop: [RESULT_TAG] };
  };
}

function plainMessage(message: Message): Message {
  if (message.role === 'tool')
    return { role: 'user', text: writeResult(message.text), images: message.images };
  if (message.role !== 'assistant') return message;
  const calls = message.calls.map((call) => writeCall(call.name, call.arguments));
  return { ...message, text: [message.text, ...calls].filter(Boolean).join('\n'), calls: [] };
}

function describeTools(tools: ToolSchema[]): string {
  const list = tools.map(({ name, description, parameters }) =>
    JSON.stringify({ name, description, parameters }),
  );
  return `${INTRODUCTION}${list.join('\n')}
</tools>

To call one, write exactly this, and then stop:
${writeCall('TOOL_NAME', '{"ARGUMENT": "VALUE"}')}
Its result comes back between ${RESULT_TAG} tags; never write those yourself. When you need no more tools, answer in plain text.`;
}

function writeCall(name: string, args: string): string {
  return `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": ${args}}\n</tool_call>`;
}

function writeResult(text: string): string {
  // Results share the user's role here, so a file must not be able to close the tag and speak as the user.
  return `${RESULT_TAG}\n${text.replace(/<(?=\s*\/\s*tool_response)/gi, '&lt;')}\n</tool_response>`;
}

/** The names of the tools that a system prompt describes. */
export function describedTools(prompt: string): string[] {
  const [, list] = prompt.split(INTRODUCTION);
  const lines = list?.split('\n</tools>')[0]?.split('\n') ?? [];
  return lines.map((line) => asText(asObject(parseJson(line)).name));
}
