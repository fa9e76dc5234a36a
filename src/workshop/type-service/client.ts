import { connect, type Calls } from '../../../common/rpc';
import type { TypeService } from './service';

let service: Calls<TypeService> | undefined;

/** The compiler is large, so it is fetched when an editor first asks, and kept from lesson to lesson. */
export function types(): Calls<TypeService> {
  return (service ??= connect<TypeService>(
    new Worker(new URL('./types.worker.ts', import.meta.url), { type: 'module', name: 'types' }),
  ).peer);
}
