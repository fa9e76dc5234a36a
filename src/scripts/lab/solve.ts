import { testCountsIn } from '../../harness/verify/test-counts';
import type { Conversation, ScriptedReply } from '../../model/scripted';
import { edit, read, resultsOf, runTests, saying, scoreOf } from '../script-kit';
import type { Answer } from './answers';

/** Plays a model that believes its prompt, and does no more than it is told to. */
export function solve({ topic, edits, hasty }: Answer, { messages, tools }: Conversation): ScriptedReply {
  const system = messages.find(({ role }) => role === 'system')?.text ?? '';
  const results = (tool: string): string[] => resultsOf(messages, tool);
  const tried = (tool: string): boolean => results(tool).length > 0;

  const described = /^- (\w+): (?:find|search)/im.exec(system)?.[1];
  const finder = [described, tools.find((tool) => tool === 'search')].find((tool) => tool && !tried(tool));
  if (finder) return saying(`Where is ${topic}?`, { name: finder, arguments: { pattern: topic } });

  if (!tools.includes('read_file') || !tools.includes('edit_file'))
    return { text: 'Without read_file and edit_file, I know no way to do this.' };

  // Every prompt lists the README among the project's files, which is no request to read it.
  const readsReadme = /\bread\b[^.\n]*\bREADME/i.test(system);
  if (!tried('read_file')) {
    const paths = new Set([...(readsReadme ? ['README.md'] : []), ...edits.map(({ path }) => path)]);
    return saying('I will read before I change anything.', ...[...paths].map(read));
  }

  const draft = readsReadme || system.includes(topic) ? undefined : hasty;
  if (!tried('edit_file')) {
    const calls = edits.map(({ path, before, after }) => edit(path, before, draft ?? after));
    return saying('This should do it.', ...calls);
  }

  const sentBack = messages.some(({ role, text }) => role === 'user' && text.includes('Not done yet'));
  if (!tools.includes('run_tests') || !(sentBack || system.includes('run_tests')))
    return { text: 'I made the change, and did not test it.' };

  const [first, second] = results('run_tests');
  if (first === undefined) return saying('Now the tests.', runTests);
  if (draft && second === undefined && testCountsIn(first)?.failed) {
    const calls = edits.map(({ path, after }) => edit(path, draft, after));
    return saying(`${scoreOf(first)} I missed a case.`, ...calls, runTests);
  }
  return { text: `I made the change. ${scoreOf(second ?? first)}` };
}
