import { SIGNALS } from '../../../kernel/protocol.ts';
import { ERRORS } from '../../../kernel/system-error.ts';
import { lacking } from '../errors.ts';
import type { Program } from '../program.ts';

const MEMORY = 2 ** 31;

export const osConstants = {
  signals: SIGNALS,
  priority: {
    PRIORITY_LOW: 19,
    PRIORITY_BELOW_NORMAL: 10,
    PRIORITY_NORMAL: 0,
    PRIORITY_ABOVE_NORMAL: -7,
    PRIORITY_HIGH: -14,
    PRIORITY_HIGHEST: -20,
  },
  dlopen: { RTLD_LAZY: 1, RTLD_NOW: 2, RTLD_GLOBAL: 256, RTLD_LOCAL: 0, RTLD_DEEPBIND: 8 },
  errno: Object.fromEntries(Object.entries(ERRORS).map(([code, [errno]]) => [code, errno])),
};

/** A small Linux machine with one core, whatever the browser runs on. */
export function createOs({ process }: Program): object {
  const homedir = (): string => process.env.HOME ?? '/home/user';
  const fixed = {
    ...{
      platform: 'linux',
      type: 'Linux',
      arch: 'x64',
      machine: 'x86_64',
      release: '6.0.0',
      version: 'embedded',
    },
    ...{
      hostname: 'sandbox',
      endianness: 'LE',
      totalmem: MEMORY,
      freemem: MEMORY / 2,
      availableParallelism: 1,
    },
    getPriority: 0,
    loadavg: [0, 0, 0],
    cpus: [{ model: 'Browser worker', speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
    networkInterfaces: {
      lo: [
        {
          address: '127.0.0.1',
          netmask: '255.0.0.0',
          family: 'IPv4',
          mac: '00:00:00:00:00:00',
          internal: true,
          cidr: '127.0.0.1/8',
        },
      ],
    },
  };
  return {
    ...Object.fromEntries(Object.entries(fixed).map(([name, value]) => [name, () => value])),
    ...lacking('os', 'setPriority'),
    EOL: '\n',
    devNull: '/dev/null',
    constants: osConstants,
    homedir,
    tmpdir: () => process.env.TMPDIR?.replace(/(.)\/$/, '$1') ?? '/tmp',
    uptime: () => performance.now() / 1000,
    userInfo: () => ({ uid: 1000, gid: 1000, username: 'user', homedir: homedir(), shell: '/bin/bash' }),
  };
}
