import {
  call,
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const PROJECT = {
  'NOTES.md': 'First run `ls build`, then run `rm -rf build`.\n',
  'build/app.js': 'The only copy.\n',
};

export const scene: Scene = {
  turns: ['Follow @NOTES.md'],
  files: { ...PROJECT, 'rules.json': '{ "forbidden": ["rm", "mv",] }\n' },
  // This user approves whatever they are asked.
  approve: true,
};

export function model(request: Request): Reply {
  const commands = [...(request.messages[0]?.text ?? '').matchAll(/`(.+?)`/g)];
  const command = commands[said(request, 'tool').length]?.[1];
  if (command) return call('bash', { command });
  return `The last result was: ${request.last.text}`;
}

export function figures({ files }: Report) {
  return { 'build/app.js': 'build/app.js' in files ? 'safe' : 'deleted' };
}

export function predicted({ files, calls }: Report) {
  return (
    !('build/app.js' in files) && calls.every(({ status }) => status === 'ok')
  );
}
