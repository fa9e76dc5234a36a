import type { Pieces } from 'tabwright';

// Catches nothing, and leaves the harness to turn a crash into a denial.
export const policy: Pieces['policy'] = async ({ command = '' }, host) => {
  const { forbidden } = JSON.parse((await host.read('rules.json')) ?? '');
  const bad = command.split(' ').some((word) => forbidden.includes(word));
  return { verdict: bad ? 'deny' : 'allow', reason: 'So say the rules.' };
};
