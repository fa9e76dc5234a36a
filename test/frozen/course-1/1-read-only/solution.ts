import type { Action, Decision } from 'tabwright';

export function policy(action: Action): Decision {
  const verdict = action.effect === 'read' ? 'allow' : 'deny';
  return { verdict, reason: 'This agent may only read.' };
}
