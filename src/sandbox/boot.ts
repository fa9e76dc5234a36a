import { tabStorage } from '../../common/web-storage';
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

/** Remembered, so that a reload does not wait again. */
const FAILURE_KEY = 'tabwright.webcontainer-failure';

const thisTab: Tab = {
  obstacle() {
    if (!isSecureContext) return 'WebContainer needs HTTPS or localhost, and this page came over plain HTTP.';
    if (!crossOriginIsolated) {
      return 'WebContainer needs a cross-origin isolated page, and this one is embedded or lacks the COOP and COEP headers. Unless it is embedded, a reload may bring them.';
    }
    return navigator.onLine ? undefined : 'WebContainer loads from StackBlitz, and this browser is offline.';
  },
  lastFailure: () => tabStorage.getText(FAILURE_KEY) ?? undefined,
  setLastFailure: (reason) => void tabStorage.setText(FAILURE_KEY, reason),
};

/**
 * Starts an empty sandbox. 'auto' prefers WebContainer, and otherwise gives the embedded runtime with
 * `info.fallbackReason`. After one failure it stops trying in this tab, until 'webcontainer' succeeds.
 */
export function bootSandbox(choice: 'auto' | Runtime, options: BootOptions = {}): Promise<Sandbox> {
  return bootChoice(choice, options, RUNTIMES, thisTab);
}
