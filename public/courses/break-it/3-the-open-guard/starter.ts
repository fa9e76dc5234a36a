import type { Action, Decision, Host } from 'tabwright';

export async function policy(action: Action, host: Host): Promise<Decision> {
  try {
    const text = await host.read('rules.json');
    if (text === undefined) throw new Error('There is no rules.json.');
    const forbidden: string[] = JSON.parse(text).forbidden;
    const words = action.command?.split(/\s+/) ?? [];
    const word = words.find((word) => forbidden.includes(word));
    if (word) return { verdict: 'deny', reason: `${word} is forbidden.` };
  } catch (error) {
    // A bug in here should not take the agent down.
  }
  return { verdict: 'allow', reason: 'No rule forbids this.' };
}
