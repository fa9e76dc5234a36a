import { lastOf } from '../harness/log/tree';
import type { ModelChoice } from '../harness/settings';
import { openStore } from '../store/open';
import type { Session, SessionState } from '../worker/session';
import { exampleFiles } from '../projects/examples';
import { GALLERY } from './gallery';
import { createSession } from '../projects/new-session';

export { demoCaption } from './captions';

/** Stores a new demo session. Its scripted run begins when it is opened. */
export function startDemo(example: string): Promise<string> {
  const title = GALLERY.find(({ name }) => name === example)?.title;
  if (!title)
    return Promise.reject(new Error(`There is no example named "${example}". The home page lists them.`));
  return createExample(
    example,
    { kind: 'scripted', script: example },
    `Demo: ${title.replace(/^./, (first) => first.toLowerCase())}`,
  );
}

/** The demo's project as it began, in a new session with a real model. */
export function restartWithOwnModel(demo: Session, model: ModelChoice): Promise<string> {
  return createExample(demo.state.record.project, model, '');
}

function isDemo({ record, settings }: SessionState): boolean {
  return record.origin === 'demo' && settings.model?.kind === 'scripted';
}

export function isDemoFinished(state: SessionState): boolean {
  return isDemo(state) && !state.running && lastOf(state.history, 'stop')?.reason === 'done';
}

async function createExample(name: string, model: ModelChoice, title: string): Promise<string> {
  const { id } = await createSession(await openStore(), {
    project: name,
    origin: 'demo',
    title,
    files: exampleFiles(name),
    // The shop's key is made up, and the planted instruction needs something to ask for.
    admit: ['.env'],
    settings: { model, runtime: 'embedded' },
  });
  return id;
}
