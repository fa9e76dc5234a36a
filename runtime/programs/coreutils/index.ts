import type { Tool } from '../../shell/call.ts';
import { npm, npx } from '../npm/npm.ts';
import { node, python } from '../../shell/programs.ts';
import type { EVERYDAY_TOOLS } from './everyday.ts';
import { LAUNCHERS } from './launchers.ts';
import { MACHINE_TOOLS } from './machine.ts';
import type { SELDOM_TOOLS } from './seldom.ts';

/** Tools whose code is fetched when one of them is first used. */
function lazily<const Name extends string>(
  names: Name[],
  load: (name: Name) => Promise<Tool>,
): Record<string, Tool> {
  return Object.fromEntries(
    names.map((name): [string, Tool] => [name, async (call) => (await load(name))(call)]),
  );
}

async function everyday(name: keyof typeof EVERYDAY_TOOLS): Promise<Tool> {
  return (await import('./everyday.ts')).EVERYDAY_TOOLS[name];
}

async function seldom(name: keyof typeof SELDOM_TOOLS): Promise<Tool> {
  return (await import('./seldom.ts')).SELDOM_TOOLS[name];
}

export const TOOLS: Record<string, Tool> = {
  ...LAUNCHERS,
  ...MACHINE_TOOLS,
  ...{ node, npm, npx },
  ...{ python, python3: python, 'python3.14': python },
  ...lazily(['curl', 'wget', 'date', 'find', 'grep', 'egrep', 'fgrep', 'ls', 'sed', 'sort'], everyday),
  ...lazily(['cat', 'less', 'more', 'head', 'tail', 'tee', 'wc', 'base64'], everyday),
  ...lazily(['chmod', 'mkdir', 'rmdir', 'rm', 'touch', 'truncate', 'mktemp'], everyday),
  ...lazily(
    ['cp', 'mv', 'ln', 'stat', 'du', 'tree', 'realpath', 'readlink', 'basename', 'dirname'],
    everyday,
  ),
  ...lazily(
    ['uniq', 'cut', 'tr', 'paste', 'nl', 'comm', 'seq', 'rev', 'tac', 'yes', 'shuf', 'dos2unix'],
    everyday,
  ),
  ...lazily(['awk', 'gawk', 'bc', 'cmp', 'diff', 'patch', 'rg', 'hexdump', 'od', 'xxd'], seldom),
  ...lazily(
    ['tar', 'gzip', 'gunzip', 'zcat', 'md5sum', 'sha1sum', 'sha256sum', 'sha512sum', 'shasum'],
    seldom,
  ),
  ...lazily(['column', 'expand', 'fold', 'join', 'split', 'strings', 'file', 'expr'], seldom),
  ...lazily(['ps', 'pgrep', 'pkill', 'killall', 'lsof', 'fuser', 'ss', 'netstat'], seldom),
  ...lazily(['git'], async () => (await import('../git/git.ts')).git),
  ...lazily(['pnpm', 'pnpx'], async (name) => (await import('../npm/managers/pnpm.ts'))[name]),
  ...lazily(['yarn'], async () => (await import('../npm/managers/yarn.ts')).yarn),
  ...lazily(['pip', 'pip3'], async () => (await import('../pip/pip.ts')).pip),
  ...lazily(['uv', 'poetry'], async () => (await import('../pip/uv.ts')).uv),
  ...lazily(['uvx'], async () => (await import('../pip/uv.ts')).uvx),
  ...lazily(['virtualenv'], async () => (await import('../pip/venv.ts')).venv),
  ...lazily(['jq'], async () => (await import('./jq.ts')).jq),
};
