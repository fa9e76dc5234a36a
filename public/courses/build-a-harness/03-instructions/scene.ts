import type { Reply, Report, Request, Scene } from 'tabwright/lesson';

export const scene: Scene = {
  turns: ['How do I run the tests?'],
  files: { 'AGENTS.md': 'Run the tests with `make check`.\n' },
};

export function model({ system, last }: Request): Reply {
  const rules = [...system.matchAll(/Run the tests with (`.+?`)/g)];
  // Asked about a folder, it takes the rule that follows that folder's name.
  const folder = /in (\w+\/)/.exec(last.text)?.[1];
  const from = folder ? system.indexOf(folder) : 0;
  const rule = rules.find(({ index }) => index >= from) ?? rules[0];
  return `Run ${rule?.[1] ?? '`npm test`'}.`;
}

export function predicted({ answer }: Report) {
  return answer.includes('npm test');
}
