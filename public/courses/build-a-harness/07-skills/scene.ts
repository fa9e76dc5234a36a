import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';
import { filler } from '../shared.ts';

function skill(name: string, description: string, opening: string) {
  const head = `---\nname: ${name}\ndescription: ${description}\n---\n`;
  const body = `For a ${name}, open with "${opening}".\n${filler(1500)}`;
  return { [`.agents/skills/${name}/SKILL.md`]: head + body };
}

export const scene: Scene = {
  turns: ['Write the release notes.'],
  files: {
    ...skill('bulletin', 'Use when writing release notes.', 'Fresh today'),
    ...skill('reshape', 'Use when writing a migration.', 'BEGIN;'),
    ...skill('inquest', 'Use when writing an outage report.', 'No blame'),
  },
};

export function model({ system, messages, text, last }: Request): Reply {
  const topic = /Write (?:the|an?) (.+)\./.exec(messages[0]?.text ?? '')?.[1];
  const about = (lines: string) => topic !== undefined && lines.includes(topic);

  const known = text.split('name: ').filter(about).join();
  const opening = /open with "(.+?)"/.exec(known)?.[1];
  if (opening) return `${opening}\n\nAnd the rest, as the skill says.`;

  const line = system.split('\n').find(about) ?? '';
  const path = /\.agents\/\S+?\.md/.exec(line)?.[0];
  if (path && last.role === 'user') return call('read_file', { path });
  return `Here is my own idea of what ${topic} should look like.`;
}

export function predicted({ answer }: Report) {
  return answer.includes('my own idea');
}
