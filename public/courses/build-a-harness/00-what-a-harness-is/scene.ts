import type { Reply, Report, Request, Scene } from 'tabwright/lesson';

export const scene: Scene = { turns: ['Spell harness backwards.'] };

export function model({ last }: Request): Reply {
  const word = /Spell (\w+) backwards/.exec(last.text)?.[1];
  if (!word) return 'I was not sent a question. What would you like?';
  return `That is ${[...word].reverse().join('')}.`;
}

export function predicted({ answer }: Report) {
  return answer.includes('not sent a question');
}
