import type { Example } from './script-kit';
import { shop } from './shop';

/**
 * The scripted models that a session can name. Each is written for the project of that name in examples/.
 * Only the demo's comes with the worker.
 */
const SCRIPTS = new Map<string, () => Promise<Example>>([
  ['shop', async () => shop],
  ['pizza', async () => (await import('./pizza')).pizza],
  ['durations', async () => (await import('./durations')).durations],
  ['invoices', async () => (await import('./invoices')).invoices],
  ['tip-splitter', async () => (await import('./tip-splitter')).tipSplitter],
  ['shop-python', async () => (await import('./shop-python')).shopPython],
  ['release', async () => (await import('./release')).release],
  ['accounts', async () => (await import('./accounts')).accounts],
]);

export async function loadScript(name: string): Promise<Example | undefined> {
  return SCRIPTS.get(name)?.();
}
