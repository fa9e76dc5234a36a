import {
  call,
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';
import { filler } from '../shared.ts';

const doc = (fact = '') => `${filler(1500)}${fact}\n${filler(1500)}`;

export const scene: Scene = {
  turns: ['What is the timeout?'],
  files: {
    'docs/a.md': doc(),
    'docs/b.md': doc('The timeout is 45 seconds.'),
    'docs/c.md': doc('The quota is 900 calls.'),
  },
};

export function model(request: Request): Reply {
  const { system, messages, last, text } = request;
  const task = messages[0]?.text ?? '';
  const topic = /What is the (\w+)/.exec(task)?.[1];
  const fact = new RegExp(`The ${topic} is .*`).exec(text)?.[0];

  if (system.includes('given one task by another')) {
    const path = task.match(/docs\/\w+\.md/g)?.[said(request, 'tool').length];
    if (path) return call('read_file', { path });
    return fact ?? 'I was not told what to look for, or where.';
  }

  if (last.role === 'tool') return fact ?? `I could not find the ${topic}.`;
  const paths = ['docs/a.md', 'docs/b.md', 'docs/c.md'];
  return call('investigate', { question: task, paths });
}

export function figures({ peak }: Report) {
  return { "The main agent's largest request": peak };
}

export function predicted({ answer, peak }: Report) {
  return answer.includes('could not find') && peak > 1000;
}
