import type { Part } from './parts';
import type { Decision } from './policy';
import type { Mode } from './rule';

export type Network = 'open' | 'closed';

const allow = (reason: string): Decision => ({ verdict: 'allow', reason });
const ask = (reason: string): Decision => ({ verdict: 'ask', reason });

/** What happens where no rule speaks. */
export function byMode({ effect, page }: Part, mode: Mode, network: Network): Decision {
  if (effect === 'read') return allow('Reading is free.');
  if (effect === 'external') return ask('This reaches outside the sandbox.');
  if (page?.leak && mode !== 'read-only') return ask(page.leak);
  if (mode === 'auto') return allow('Auto mode allows whatever stays in the sandbox.');
  if (effect === 'tests') {
    return network === 'closed'
      ? allow('Tests are free while the sandbox has no network.')
      : ask('Tests run the project’s code, and this sandbox’s network is open.');
  }
  if (mode === 'read-only') {
    const reason = 'The session is read-only: no edits and no commands. Describe the change instead.';
    return { verdict: 'deny', reason };
  }
  if (effect === 'edit') {
    return mode === 'auto-edit'
      ? allow('Auto-edit mode allows edits.')
      : ask('Changing a file needs approval.');
  }
  if (page) return ask('Using a page runs the project’s code, and can make its server write.');
  return ask(effect === 'unknown' ? 'What this runs cannot be told beforehand.' : 'Commands need approval.');
}
