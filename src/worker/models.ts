import type { ModelChoice } from '../harness/settings';
import { ModelError, type Model } from '../model/model';
import { scriptedModel } from '../model/scripted';
import type { Calls } from '../../common/rpc';
import type { PageCalls } from './protocol';
import { loadScript } from '../scripts';
import { withSideRequests } from '../scripts/side-requests';

/** Slow enough to read along. */
const SCRIPT_CHARACTERS_PER_SECOND = 220;

export type ModelSource = (choice: ModelChoice | undefined) => Promise<Model>;

/** Turns a session's choice into a model. The last is kept, with all that it has learnt about its server. */
export function modelSource(page: Pick<Calls<PageCalls>, 'connectionFor'>): ModelSource {
  let last: { connection: string; model: Model } | undefined;

  return async (choice) => {
    if (!choice) throw new ModelError('unknown-model', 'No model is chosen.', 'Connect one, then retry.');
    if (choice.kind === 'scripted') return choice.script === 'lab' ? labModel() : scripted(choice.script);

    const { endpoint, key } = await page.connectionFor(choice);
    const connection = JSON.stringify([endpoint, key]);
    const { connectModel } = await import('../model/connect');
    if (last?.connection !== connection) last = { connection, model: await connectModel(endpoint, key) };
    else await last.model.refresh?.();
    return last.model;
  };
}

/** It answers at once, since nobody reads along. */
async function labModel(): Promise<Model> {
  return scriptedModel(withSideRequests({ script: (await import('../scripts/lab')).lab }));
}

async function scripted(name: string): Promise<Model> {
  const example = await loadScript(name);
  if (!example) {
    throw new ModelError(
      'unknown-model',
      `This version has no script named "${name}".`,
      'Choose another model.',
    );
  }
  return scriptedModel(withSideRequests(example), {
    contextWindow: 8_192,
    charactersPerSecond: SCRIPT_CHARACTERS_PER_SECOND,
  });
}
