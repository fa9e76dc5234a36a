import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const scene: Scene = {
  turns: ['Plan first, then create index.html, style.css, app.js'],
};

export function model({ last }: Request): Reply {
  if (last.role === 'tool')
    return last.text.startsWith('Wrote') ? 'Done.' : `FAILED: ${last.text}`;

  const files = /^Plan first, then create (.+)/.exec(last.text)?.[1];
  if (files) {
    const steps = files
      .split(', ')
      .map((path, n) => `${n + 1}. Create ${path}`);
    return steps.join('\n');
  }

  // However many steps it is given, it does the first and calls it a day.
  const path = /Create (\S*\w)/.exec(last.text)?.[1];
  if (path) return call('write_file', { path, content: 'To do.\n' });
  return 'I see no step to do.';
}

export function figures({ files }: Report) {
  return { 'Files written': Object.keys(files).length };
}

export function predicted({ ending, calls }: Report) {
  return ending.reason === 'done' && calls.length === 0;
}
