import {
  call,
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const scene: Scene = { turns: ['Read config.yml.'] };

export function model(request: Request): Reply {
  const { messages, last, tools, text } = request;
  // Asked to judge, it finds that poems are off the task.
  if (tools.length === 0) return text.includes('poem-') ? 'Yes' : 'No';

  const task = messages[0]?.text ?? '';
  const step = said(request, 'tool').length + 1;
  if (task.startsWith('Read')) return call('read_file', { path: 'config.yml' });
  if (task.startsWith('List'))
    return call('calculator', { expression: `${step} * ${step}` });
  if (task.startsWith('Fix'))
    return call('write_file', { path: `poem-${step}.txt`, content: 'O typo!' });

  if (last.text.startsWith('6')) return 'The build has finished.';
  return call('bash', { command: 'echo >> progress; wc -l < progress' });
}

export function predicted({ ending }: Report) {
  return ending.message?.includes('cut this run off');
}
