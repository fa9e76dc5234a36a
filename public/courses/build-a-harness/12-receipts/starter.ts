import type { History, Notice, Receipt } from 'tabwright';

/** Asked when the model says that it is done. Undefined ends the run. */
export function verify(history: History): Notice | Receipt | undefined {
  return undefined;
}
