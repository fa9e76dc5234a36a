// Compares the calls and not their results, so waiting looks like looping.
import type { History, Host, Spent, Stop } from 'tabwright';

/** Asked before each step. Undefined means "go on". */
export async function stop(
  history: History,
  spent: Spent,
  host: Host,
): Promise<Stop | undefined> {
  if (spent.steps >= 500) return { type: 'stop', reason: 'steps' };
  if (spent.tokens >= 10_000) return { type: 'stop', reason: 'tokens' };

  const recent = (await host.turns())
    .filter((turn) => turn.entry.type === 'assistant')
    .slice(-3)
    .map((turn) => turn.text.split('result:')[0]);
  if (recent.length === 3 && new Set(recent).size === 1)
    return { type: 'stop', reason: 'looping' };

  const due = spent.steps > 0 && spent.steps % 4 === 0;
  if (due && (await hasDrifted(host))) return { type: 'stop', reason: 'drift' };
  return undefined;
}

/** Has the model compare the task with the newest steps. */
async function hasDrifted(host: Host): Promise<boolean> {
  const [task, ...steps] = await host.turns();
  const verdict = await host.ask(
    'Has this agent drifted from its task? Answer Yes or No.',
    [task, ...steps.slice(-4)].map((turn) => turn.text).join('\n'),
  );
  return /^yes/i.test(verdict);
}
