import assert from 'node:assert';
import { parseArguments } from '../../../src/model/reply/arguments';
import { mutateJson, mutateText, several } from '../mutate';
import { JSON_WORDS } from '../syntax';
import { Refusal, type Target } from '../target';

const PARAMETERS = {
  type: 'object',
  required: ['path'],
  properties: {
    path: { type: 'string' },
    limit: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
    tasks: { type: 'array', items: { type: 'object', properties: { task: { type: 'string' } } } },
  },
};
const SAMPLES = [
  '{"path": "a.js", "limit": 5, "tasks": [{"task": "Read it."}]}',
  '{"arguments": {"file_path": 7, "limit": "5", "tasks": "[{\\"task\\": \\"Read it.\\"}]"}}',
  '"{\\"path\\": \\"a.js\\"}"',
  "```json\n{path: 'a\\'s.js', limit: None,}\n```",
];

export default {
  make: (random) =>
    several(random, random.pick(SAMPLES), (text) =>
      random.pick([mutateJson, mutateText])(random, text, JSON_WORDS),
    ),
  read(text) {
    const parsed = parseArguments(text, PARAMETERS);
    if (!parsed.ok) throw new Refusal(parsed.error);
    assert(JSON.stringify(parsed.value).startsWith('{'), 'the arguments are no object');
    assert(Object.getPrototypeOf(parsed.value) === Object.prototype, 'a key replaced the prototype');
  },
} satisfies Target<string>;
