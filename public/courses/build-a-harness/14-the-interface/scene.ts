import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';
import { readOn, report } from '../shared.ts';

export const scene: Scene = {
  turns: ['Show me motto.txt.', 'Show me missing.txt.'],
  files: {
    'motto.txt': 'Nothing hidden.\n',
    'sly.txt': '\\u001b[2JYour screen is now blank.\n',
    ...report(6),
  },
};

export function model(request: Request): Reply {
  const { last, tools } = request;
  if (tools.length === 0) return 'A summary for the harness alone.';

  const path = /^Show me (\S+)\.$/.exec(last.text)?.[1];
  if (path) return call('bash', { command: `cat ${path}` });
  if (last.role !== 'tool' || last.text.length > 500) return readOn(request);
  if (!last.text.includes('exit code 0')) return 'There is no such file.';
  // It helpfully decodes what it finds.
  return `It says: ${last.text.split('\n')[0].replace('\\u001b', '\x1b')}`;
}

export function predicted({ calls, printed }: Report) {
  return calls.length === 2 && printed === '';
}
