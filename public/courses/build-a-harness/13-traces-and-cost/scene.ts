import type { Reply, Report, Request, Scene } from 'tabwright/lesson';
import { readOn, report } from '../shared.ts';

export const scene: Scene = {
  window: 6000,
  turns: ['Read part-1.md.'],
  files: report(7),
};

export function model(request: Request): Reply {
  if (request.tools.length === 0) return 'I read the first parts of a report.';
  return readOn(request);
}

export function figures({ measured }: Report) {
  const { input = 0, output = 0, dollars = 0 } = measured;
  return {
    'Tokens, by your count': input + output,
    'Cost, by your count': `$${dollars.toFixed(4)}`,
  };
}

export function predicted({ requests, tokens }: Report) {
  return (
    requests.some(({ purpose }) => purpose === 'compact') &&
    tokens > 3 * requests[requests.length - 1].tokens
  );
}
