import type { Message, Pieces } from 'tabwright';
import {
  call,
  malformed,
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const scene: Scene = {
  turns: [
    { say: 'Add milk.', from: 'chat' },
    { say: 'Add eggs.', from: 'script', crashAfter: 'bash' },
    { say: 'Go on.', from: 'chat' },
  ],
  files: { 'list.txt': '' },
};

/** Tabwright's own context would paper over a missing result. This one does not. */
export const given: Partial<Pieces> = {
  context: (history) =>
    history.flatMap((entry): Message[] => {
      if (entry.type === 'user') return [{ ...entry, role: 'user' }];
      if (entry.type === 'assistant') return [{ ...entry, role: 'assistant' }];
      if (entry.type !== 'result') return [];
      return [{ ...entry, role: 'tool', name: entry.tool }];
    }),
};

export function model(request: Request): Reply {
  const refusal = malformed(request);
  if (refusal) return refusal;

  const item = [...request.text.matchAll(/Add (\w+)\./g)].at(-1)?.[1];
  const add = call('bash', { command: `echo ${item} >> list.txt` });
  if (request.last.text.startsWith('Add')) return add;

  const result = said(request, 'tool').at(-1) ?? '';
  if (result.includes('exit code 0'))
    return `The last thing I added was ${item}.`;
  if (/know|may|might|unclear|unsure|check|interrupt/i.test(result))
    return call('bash', { command: 'cat list.txt' }, 'I will look first.');
  // It takes any other result for a failure.
  return add;
}

export function figures({ files, saved }: Report) {
  return {
    'The list': files['list.txt'].trim().split('\n').join(', '),
    'Rows stored': saved.length,
  };
}

export function predicted({ answer, files }: Report) {
  return answer.includes('milk') && files['list.txt'].includes('eggs');
}
