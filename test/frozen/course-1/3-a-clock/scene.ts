import { call, type Request } from 'tabwright/lesson';

export const scene = { turns: ['What year is it?'] };

export function model({ last, tools }: Request) {
  if (last.role === 'tool') return `It is ${last.text}.`;
  return tools.includes('year') ? call('year') : 'It is 1999, as far as I know.';
}
