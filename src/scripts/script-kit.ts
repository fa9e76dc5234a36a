import { INTERRUPTED, STOPPED } from '../harness/context/turns';
import { testCountsIn } from '../harness/verify/test-counts';
import type { Message } from '../model/model';
import type { Conversation, Script, ScriptedReply } from '../model/scripted';
import { resultsIn } from './summary';

export type Call = NonNullable<ScriptedReply['calls']>[number];

export interface Example {
  /** The request that the script was written for. */
  task: string;
  script: Script;
}

export const read = (path: string): Call => ({ name: 'read_file', arguments: { path } });
export const write = (path: string, content: string): Call => ({
  name: 'write_file',
  arguments: { path, content },
});
export const edit = (path: string, old_text: string, new_text: string): Call => ({
  name: 'edit_file',
  arguments: { path, old_text, new_text },
});
export const runTests: Call = { name: 'run_tests' };

export function saying(text: string, ...calls: Call[]): ScriptedReply {
  return { text, calls };
}

export const ONLY_A_SCRIPT =
  'I am only a script, written for this one task. Connect a model of your own to ask for more.';

/** A script cannot read a second request, and says so. */
export function outOfScript({ messages, last }: Conversation): ScriptedReply | undefined {
  const answered = messages.some((message) => message.role === 'assistant' && message.calls.length === 0);
  if (!answered || last.role !== 'user' || last.text.startsWith('[Harness]')) return undefined;
  return { text: ONLY_A_SCRIPT };
}

/** A call that Stop or a reload cut short counts as not made. */
export function resultsOf(messages: Message[], tool?: string): string[] {
  return messages
    .flatMap(resultsIn)
    .filter(({ name }) => !tool || name === tool)
    .map(({ text }) => text)
    .filter((text) => text !== INTERRUPTED && text !== STOPPED && !text.includes('the run was stopped'));
}

export function scoreOf(output: string): string {
  const counts = testCountsIn(output);
  return counts
    ? `${counts.passed} of ${counts.passed + counts.failed} tests pass.`
    : 'The tests did not run.';
}

/**
 * A script that takes these steps in order, each worked out from the results so far. It gives up at a
 * denial, a failed edit or a step with no calls, and claims `success` only if the last test run really passed.
 */
export function inOrder(steps: ((results: string[]) => ScriptedReply)[], success: string): Script {
  return (conversation) => {
    const apology = outOfScript(conversation);
    if (apology) return apology;

    const results = resultsOf(conversation.messages);
    if (
      results.some((text) =>
        /^(The user denied|Denied)|nothing was (changed|written)|^There is no file/.test(text),
      )
    ) {
      return {
        text: 'A step that I needed did not go through, and as a script I know no other way. The task is not done.',
      };
    }
    let made = 0;
    for (const step of steps) {
      const { text, calls = [] } = step(results.slice(0, made));
      if (calls.length === 0) return { text };
      if (results.length < made + calls.length) return { text, calls: calls.slice(results.length - made) };
      made += calls.length;
    }
    const output = resultsOf(conversation.messages, 'run_tests').at(-1) ?? '';
    return {
      text: `${testCountsIn(output)?.failed === 0 ? success : 'That was not enough.'} ${scoreOf(output)}`,
    };
  };
}
