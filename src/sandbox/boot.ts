import { bootChoice, type Boot, type Tab } from './auto';
import type { BootOptions, Runtime, Sandbox } from './sandbox';

const bootEmbedded: Boot = async (options) => (await import('./embedded')).bootEmbedded(options);

let early: Promise<Sandbox> | undefined;

/** Starts the embedded runtime that the next boot will want. */
export function startEmbeddedEarly(): void {
  early ??= bootEmbedded({});
  early.catch(() => (early = undefined));
}

const RUNTIMES: Record<Runtime, Boot> = {
  embedded(options) {
    const booting = early ?? bootEmbedded(options);
    early = undefined;
    return booting;
  },
  webcontainer: async (options) => (await import('./webcontainer')).bootWebContainer(options),
};

const FAILURE_KEY = 'tabwright.webcontainer-failure';

/** Kept in sessionStorage so that a reload does not wait again. A browser may refuse access to it. */
let failure: string | undefined;

const thisTab: Tab = {
  obstacle() {
    if (!isSecureContext) return 'WebContainer needs HTTPS or localhost, and this page came over plain HTTP.';
    if (!crossOriginIsolated) {
      return 'WebContainer needs a cross-origin isolated page, and this one is embedded or lacks the COOP and COEP headers. Unless it is embedded, a reload may bring them.';
    }
    return navigator.onLine ? undefined : 'WebContainer loads from StackBlitz, and this browser is offline.';
  },
  lastFailure() {
    try {
      return sessionStorage.getItem(FAILURE_KEY) ?? failure;
    } catch {
      return failure;
    }
  },
  setLastFailure(reason) {
    failure = reason;
    try {
      if (reason) sessionStorage.setItem(FAILURE_KEY, reason);
      else sessionStorage.removeItem(FAILURE_KEY);
    } catch {
      // The variable serves until the next reload.
    }
  },
};

/**
 * Starts an empty sandbox. 'auto' prefers WebContainer, and otherwise gives the embedded runtime with
 * `info.fallbackReason`. After one failure it stops trying in this tab, until 'webcontainer' succeeds.
 */
export function bootSandbox(choice: 'auto' | Runtime, options: BootOptions = {}): Promise<Sandbox> {
  return bootChoice(choice, options, RUNTIMES, thisTab);
}
