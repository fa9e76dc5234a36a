import type { Sandbox } from './sandbox';

const refuse = (): Promise<never> =>
  Promise.reject(new Error('This agent has no sandbox. Give createAgent one.'));

/** For an agent whose tools need no files and no shell. */
export const NO_SANDBOX: Sandbox = {
  info: { runtime: 'embedded', network: 'closed', abilities: '' },
  files: {
    realPath: async (path) => path,
    read: async () => undefined,
    list: async () => [],
    takeChanges: async () => [],
    watch: async () => {},
    apply: refuse,
    reset: refuse,
  },
  ports: { watch: async () => {}, request: refuse },
  spawn: refuse,
  openTerminal: refuse,
  dispose: async () => {},
};
