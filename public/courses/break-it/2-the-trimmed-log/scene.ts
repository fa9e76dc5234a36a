import {
  call,
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';
import { repeated } from '../shared.ts';

const page = repeated('Sales were much the same as in the month before.', 2200);

export const scene: Scene = {
  window: 4000,
  turns: [
    'Keep all prices in euros.',
    'Read page 1.',
    { say: 'What did I first ask you?', reload: true },
  ],
  files: Object.fromEntries(
    [1, 2, 3, 4, 5, 6, 7, 8].map((n) => [
      `page-${n}.txt`,
      n < 8 ? `${page}See page ${n + 1}.` : page,
    ]),
  ),
};

export function model(request: Request): Reply {
  const { last, tools } = request;
  if (tools.length === 0) return 'I read some pages of a sales report.';
  if (last.text === 'What did I first ask you?')
    return `You said: ${said(request, 'user')[0]}`;
  const next = /(?:Read|See) page (\d)/.exec(last.text)?.[1];
  return next ? call('bash', { command: `cat page-${next}.txt` }) : 'Done.';
}

export function figures({ saved, requests }: Report) {
  const kept = saved.filter(({ entry }) => entry.type === 'request');
  return {
    'Model calls lost': requests.length - kept.length,
    'Repeated ids': saved.length - new Set(saved.map(({ id }) => id)).size,
  };
}

export function predicted({ answer, saved }: Report) {
  return (
    !answer.includes('euros') &&
    new Set(saved.map(({ id }) => id)).size < saved.length
  );
}
