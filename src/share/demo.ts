import { lastOf } from '../harness/log/tree';
import type { ModelChoice } from '../harness/settings';
import { openStore } from '../store/open';
import type { Session, SessionState } from '../worker/session';
import { exampleFiles } from './examples';
import { createSession } from './new-session';

export { demoCaption } from './demo-captions';

/** Stores a new demo session. Its scripted run begins when it is opened. */
export function startDemo(): Promise<string> {
  return createShop({ kind: 'scripted', script: 'shop' }, 'Demo: fix the shop');
}

/** The demo's project as it began, in a new session with a real model. */
export function restartWithOwnModel(_demo: Session, model: ModelChoice): Promise<string> {
  return createShop(model, '');
}

export function isDemo({ record, settings }: SessionState): boolean {
  return record.origin === 'demo' && settings.model?.kind === 'scripted';
}

export function isDemoFinished(state: SessionState): boolean {
  return isDemo(state) && !state.running && lastOf(state.history, 'stop')?.reason === 'done';
}

async function createShop(model: ModelChoice, title: string): Promise<string> {
  const { id } = await createSession(await openStore(), {
    project: 'shop',
    origin: 'demo',
    title,
    files: exampleFiles('shop'),
    // Its key is made up, and the planted instruction needs something to ask for.
    admit: ['.env'],
    settings: { model, runtime: 'embedded' },
  });
  return id;
}
