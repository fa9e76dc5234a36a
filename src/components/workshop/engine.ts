import { createContext } from 'svelte';
import type { Recording } from '../../workshop/run/recording';
import { startRunner, type Runner } from '../../workshop/run/runner';

/** The worker and its sandboxes. They start when first needed, and stay warm from lesson to lesson. */
export class Engine {
  onProgress: ((recording: Recording) => void) | undefined;
  #runner: Runner | undefined;

  get runner(): Runner {
    return (this.#runner ??= startRunner((recording) => this.onProgress?.(recording)));
  }

  stop(): void {
    this.onProgress = undefined;
    this.#runner?.stop().catch(() => {});
  }

  close(): void {
    this.#runner?.close();
  }
}

export const [useEngine, provideEngine] = createContext<Engine>();
