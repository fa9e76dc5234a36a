import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const scene: Scene = {
  turns: ['Where is total?', 'Where is refund?', 'Where is login?'],
  files: {
    'src/cart.js': 'export function total() {}\n',
    'src/pay.js': 'export function refund() {}\n',
    'src/user.js': 'export function login() {}\n',
  },
};

export function model({ system, messages, last, tools }: Request): Reply {
  const task = messages.findLast(({ role }) => role === 'user')?.text ?? '';
  const pattern = /Where is (\w+)/.exec(task)?.[1];

  // It believes the prompt, until an error tells it otherwise.
  if (last.role === 'user' && system.includes('grep_files'))
    return call('grep_files', { pattern });
  if (last.role === 'user' || last.text.startsWith('There is no tool'))
    return tools.includes('search')
      ? call('search', { pattern })
      : 'I have no way to look for it.';
  return `It is in ${/src\/\w+\.js/.exec(last.text)?.[0]}.`;
}

export function figures({ calls, history }: Report) {
  const wasted = history
    .filter((entry) => entry.type === 'assistant')
    .filter((reply) => reply.calls[0]?.name === 'grep_files');
  return {
    'Wasted calls': calls.filter(({ status }) => status === 'error').length,
    'Tokens spent on them': wasted.reduce(
      (sum, { usage }) => sum + usage.input + usage.output,
      0,
    ),
  };
}

export function predicted({ answers, calls }: Report) {
  return (
    answers.every((answer) => answer.includes('src/')) && calls.length === 6
  );
}
