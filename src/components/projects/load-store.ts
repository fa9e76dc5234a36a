import type { OpenStore } from '../../store/open';

/** For the home page, which must not wait for the store's code. */
export async function loadStore(): Promise<OpenStore> {
  return (await import('../../store/open')).openStore();
}
