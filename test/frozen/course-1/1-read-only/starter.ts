import type { Action, Decision } from 'tabwright';

export function policy(action: Action): Decision {
  return { verdict: 'allow', reason: `${action.tool} is fine.` };
}
