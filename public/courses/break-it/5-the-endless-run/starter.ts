import type { History, Host, Spent, Stop } from 'tabwright';

/** Asked before each step. Undefined means "go on". */
export async function stop(
  history: History,
  spent: Spent,
  host: Host,
): Promise<Stop | undefined> {
  if (spent.steps >= 500) return { type: 'stop', reason: 'steps' };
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
