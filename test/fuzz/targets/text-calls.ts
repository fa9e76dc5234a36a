import assert from 'node:assert';
import { hasUnreadCall, recoverCalls } from '../../../src/model/reply/text-calls';
import { mutateJson, mutateText, several } from '../mutate';
import { JSON_WORDS } from '../syntax';
import type { Target } from '../target';

const TOOLS = ['read_file', 'bash'];
const CALL = '{"name": "read_file", "arguments": {"path": "a.js"}}';
const FORMS = [
  (call: string) => `I'll look.\n<tool_call>\n${call}\n</tool_call>\n<tool_response>made up</tool_response>`,
  (call: string) => `\`\`\`json\n${call}\n\`\`\``,
  (call: string) => `${call}\n${call}`,
  (call: string) => `[TOOL_CALLS][${call}, ${call}]`,
  (call: string) => `[TOOL_CALLS]bash[ARGS]${call}`,
  (call: string) => `<|python_tag|>${call.replaceAll('"', "'")}`,
  (call: string) => `<function=bash>${call}</function>`,
  () => '<tool_call>\n<function=bash>\n<parameter=command>\nls\n</parameter>\n</function>\n</tool_call>',
  () => '<tool_call>bash\n<arg_key>command</arg_key>\n<arg_value>ls</arg_value>\n</tool_call>',
  () => '<|tool_call>call:bash{command:<|"|>ls<|"|>,more:{a:[1]}}<tool_call|>',
  (call: string) => `<|channel|>commentary to=functions.bash <|constrain|>json<|message|>${call}<|call|>`,
  () =>
    '<｜DSML｜tool_calls><｜DSML｜invoke name="bash"><｜DSML｜parameter name="command" string="true">ls</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜tool_calls>',
  (call: string) => `<|tool_call_begin|>functions.bash:0<|tool_call_argument_begin|>${call}<|tool_call_end|>`,
  () => '<|tool_call_start|>[bash(command="ls"), read_file(path=\'a\')]<|tool_call_end|>',
];
const WORDS = [
  ...JSON_WORDS,
  ...[
    '<tool_call>',
    '</tool_call>',
    '<function=bash>',
    '<parameter=a>',
    '<arg_key>',
    '[TOOL_CALLS]',
    '```json\n',
  ],
  ...[CALL, '{"name":"bash"}', '{"name":"other","arguments":'],
];

export default {
  make(random) {
    const text = random.pick(FORMS)(random.oneIn(3) ? mutateJson(random, CALL, WORDS) : CALL);
    return several(random, text, (text) => mutateText(random, text, WORDS));
  },
  read(text) {
    const found = recoverCalls(text, TOOLS);
    assert(
      found.calls.every(({ name }) => TOOLS.includes(name)),
      'a call names no tool',
    );
    assert(found.calls.length > 0 || found.text === text, 'text with no call was changed');
    recoverCalls(text, TOOLS, true);
    hasUnreadCall(text, TOOLS);
  },
} satisfies Target<string>;
