import { createInterface } from 'node:readline/promises';
import type { ApprovalAnswer } from '../harness/question';
import type { Host } from './protocol';
import { say } from './terminal';

const NOBODY: ApprovalAnswer = {
  answer: 'deny',
  words: 'Nobody is at the terminal, so whatever needs approval is denied. Say what you would have done.',
};

/** Asks on the terminal. Without one, the answer is no. */
export const approve: Host['approve'] = async ({ action, decision, subagent, again }) => {
  if (!process.stdin.isTTY || !process.stderr.isTTY || process.stdin.readableEnded) {
    say('  There is no terminal to ask on. --yes allows such calls.', 'yellow');
    return NOBODY;
  }
  say('');
  if (subagent) say(`For the subagent: ${subagent}`, 'dim');
  if (again) say('The file has changed since you were asked.', 'yellow');
  for (const line of (action.diff ?? action.command ?? action.summary ?? action.tool)
    .trimEnd()
    .split(/\r?\n/)) {
    const added = action.diff && line.startsWith('+');
    const removed = action.diff && line.startsWith('-');
    say(`  ${line}`, added ? 'green' : removed ? 'red' : undefined);
  }
  say(decision.reason, 'bold');

  const always = decision.grant ? ', [a]lways in this run' : '';
  const typed = await ask(`Allow? [y]es${always}, [N]o, or say what to do instead: `);
  if (/^y(es)?$/i.test(typed)) return { answer: 'once' };
  if (/^a(lways)?$/i.test(typed)) return { answer: decision.grant ? 'session' : 'once' };
  return { answer: 'deny', words: /^(no?)?$/i.test(typed) ? undefined : typed };
};

async function ask(prompt: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // While it reads, Ctrl-C is a key and not a signal.
  terminal.once('SIGINT', () => {
    say('');
    process.emit('SIGINT');
  });
  const ended = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    return (await Promise.race([terminal.question(prompt).catch(() => ''), ended])).trim();
  } finally {
    terminal.close();
  }
}
