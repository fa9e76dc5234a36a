import { wrap, type Remote } from 'comlink';
import type { TypeService } from './service';

let service: Remote<TypeService> | undefined;

/** The compiler is large, so it is fetched when an editor first asks, and kept from lesson to lesson. */
export function types(): Remote<TypeService> {
  return (service ??= wrap<TypeService>(
    new Worker(new URL('./types.worker.ts', import.meta.url), { type: 'module', name: 'types' }),
  ));
}
