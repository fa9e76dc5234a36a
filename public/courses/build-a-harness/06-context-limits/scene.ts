import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';
import { readOn, report } from '../shared.ts';

const BUILD_LOG =
  'Building 5000 modules\n' +
  'compiled one module\n'.repeat(4_997) +
  'ERROR: src/pay.js is missing a brace.\n';

export const scene: Scene = {
  window: 6667,
  turns: [
    'Read part-1.md.',
    'What is the codename?',
    'Why did the build fail?',
  ],
  files: {
    ...report(8, 'The codename is Heron.'),
    'build.log': BUILD_LOG,
  },
};

export function model(request: Request): Reply {
  const { text, last, tools } = request;
  const codename = /The codename is \w+\./.exec(text)?.[0];

  // A request without tools is an errand: it summarizes what it was given.
  if (tools.length === 0) return `I read part of a report. ${codename ?? ''}`;

  if (last.text === 'What is the codename?')
    return codename ?? 'I do not know any codename.';
  if (last.text === 'Why did the build fail?')
    return call('bash', { command: 'cat build.log' });
  if (last.text.includes('compiled one module'))
    return /ERROR.*/.exec(last.text)?.[0] ?? 'I see no error in the log.';
  return readOn(request);
}

export function predicted({ history }: Report) {
  return (
    history.filter((entry) => entry.type === 'stop' && entry.reason === 'error')
      .length === 3
  );
}
