import { messageOf } from '../../common/errors';
import type { BootOptions, Runtime, Sandbox } from './sandbox';

export type Boot = (options: BootOptions) => Promise<Sandbox>;

/** What auto needs to know of the tab. */
export interface Tab {
  /** Why WebContainer cannot work here, where that is plain without trying. */
  obstacle(): string | undefined;
  lastFailure(): string | undefined;
  setLastFailure(reason: string | undefined): void;
}

export async function bootChoice(
  choice: 'auto' | Runtime,
  options: BootOptions,
  runtimes: Record<Runtime, Boot>,
  tab: Tab,
): Promise<Sandbox> {
  async function webContainer(): Promise<Sandbox> {
    const obstacle = tab.obstacle();
    if (obstacle) throw new Error(obstacle);
    try {
      const sandbox = await runtimes.webcontainer(options);
      tab.setLastFailure(undefined);
      return sandbox;
    } catch (error) {
      tab.setLastFailure(messageOf(error));
      throw error;
    }
  }

  async function fallBack(fallbackReason: string): Promise<Sandbox> {
    const sandbox = await runtimes.embedded(options);
    return { ...sandbox, info: { ...sandbox.info, fallbackReason } };
  }

  if (choice === 'embedded') return runtimes.embedded(options);
  if (choice === 'webcontainer') return webContainer();
  const known = tab.obstacle() ?? tab.lastFailure();
  return known ? fallBack(known) : webContainer().catch((error) => fallBack(messageOf(error)));
}
