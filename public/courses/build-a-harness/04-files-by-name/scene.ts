import type { Reply, Report, Request, Scene } from 'tabwright/lesson';

export const scene: Scene = {
  turns: ['What is the rate in @src/tax.js?'],
  files: {
    'src/tax.js': 'export const RATE = 0.19;\n',
    'src/tip.js': 'export const RATE = 0.12;\n',
    'src/cart.js': 'export const items = [];\n',
  },
};

export function model({ text }: Request): Reply {
  const rates = [...text.matchAll(/RATE = ([\d.]+)/g)].map((match) => match[1]);
  if (rates.length === 0) return 'I cannot see that file. Could you paste it?';
  return `I see ${rates.join(' and ')}.`;
}

export function predicted({ answer }: Report) {
  return answer.includes('cannot see');
}
