// Tools for servers and models that have none: the prompt describes them, and the model writes its calls
// as text. The tags are those of Hermes and Qwen, which most open models have seen in training.
import { textOf, toolNames } from '../conversation';
import { asObject, asText, parseJson } from '../json';
import type { ToolSchema, WireBody } from '../model';

export const RESULT_TAG = '<tool_response>';

const INTRODUCTION = '# Tools\n\nYou can call these tools:\n<tools>\n';

export function describeTools(tools: ToolSchema[]): string {
  const list = tools.map(({ name, description, parameters }) =>
    JSON.stringify({ name, description, parameters }),
  );
  return `${INTRODUCTION}${list.join('\n')}
</tools>

To call one, write exactly this, and then stop:
${writeCall('TOOL_NAME', '{"ARGUMENT": "VALUE"}')}
Its result comes back between ${RESULT_TAG} tags; never write those yourself. When you need no more tools, answer in plain text.`;
}

export function writeCall(name: string, args: string): string {
  return `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": ${args}}\n</tool_call>`;
}

export function writeResult(text: string): string {
  // Results share the user's role here, so a file must not be able to close the tag and speak as the user.
  return `${RESULT_TAG}\n${text.replace(/<(?=\s*\/\s*tool_response)/gi, '&lt;')}\n</tool_response>`;
}

/** The names of the tools that a request offers, by either protocol. */
export function offeredTools(body: WireBody): string[] {
  if (body.tools) return toolNames(body);
  const [, list] = textOf(body.messages[0]?.content).split(INTRODUCTION);
  const lines = list?.split('\n</tools>')[0]?.split('\n') ?? [];
  return lines.map((line) => asText(asObject(parseJson(line)).name));
}
