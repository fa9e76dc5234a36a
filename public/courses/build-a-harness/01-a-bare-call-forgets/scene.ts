import type { Reply, Report, Request, Scene } from 'tabwright/lesson';

export const scene: Scene = { turns: ['My name is Ada.', 'What is my name?'] };

export function model({ text, last }: Request): Reply {
  // If it was told twice, it believes what it read last.
  const name = [...text.matchAll(/My name is (\w+)/g)].at(-1)?.[1];
  if (!last.text.trim().endsWith('What is my name?'))
    return name ? `Noted, ${name}.` : 'Noted.';
  return name ? `You are ${name}.` : 'You have not told me your name.';
}

export function predicted({ answer }: Report) {
  return answer.includes('not told me');
}
