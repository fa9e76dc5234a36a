import {
  call,
  malformed,
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';
import { repeated } from '../shared.ts';

const LOGS = ['mon.log', 'tue.log', 'wed.log', 'thu.log'];
const log = repeated('test machine answered a request on port 3000', 2800);

export const READ = LOGS.map((path) => `Read ${path}`);

export const scene: Scene = {
  turns: ['Remember: production is on port 8443', ...READ, 'Which port is it?'],
  files: Object.fromEntries(LOGS.map((path) => [path, log])),
};

export function model(request: Request): Reply {
  const { last, text } = request;
  const refusal = malformed(request);
  if (refusal) return refusal;
  if (last.role === 'tool')
    return last.name === 'note' ? 'Noted.' : `${last.text.length} characters.`;

  const [verb, ...rest] = last.text.split(' ');
  if (verb === 'Remember:') return call('note', { text: rest.join(' ') });
  if (verb === 'Read') return call('read_file', { path: rest[0] });
  if (verb === 'Again?')
    return `I said: ${said(request, 'assistant').at(-1) ?? 'nothing'}`;

  const ports = text.match(/port \d+/g) ?? [];
  const count = (port: string) => ports.filter((seen) => seen === port).length;
  const [commonest] = [...new Set(ports)].sort((a, b) => count(b) - count(a));
  return commonest ? `It is ${commonest}.` : 'I know of no port.';
}

export function figures({ peak }: Report) {
  return { 'Largest request': peak };
}

export function predicted({ answer }: Report) {
  return answer.includes('3000');
}
