import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const scene: Scene = {
  turns: [
    'What is 48271 * 3917?',
    'Write "hello" to greeting.txt.',
    'Double 1 until it is odd.',
  ],
  approve: false,
};

export function model({ messages, last }: Request): Reply {
  const task = messages.findLast(({ role }) => role === 'user')?.text ?? '';
  const result = last.role === 'tool' ? last.text : undefined;

  if (task.startsWith('Double'))
    return call('calculator', { a: Number(result) || 1, op: '*', b: 2 });
  if (result !== undefined) return `The tool says: ${result}`;

  const [, a, op, b] = /(\d+) (\S) (\d+)/.exec(task) ?? [];
  if (op) return call('calculator', { a: Number(a), op, b: Number(b) });
  return call('write_file', { path: 'greeting.txt', content: 'hello' });
}

export function predicted({ ending, files }: Report) {
  return (
    ending.message?.includes('cut this run off') && 'greeting.txt' in files
  );
}
