import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** These decide what an install writes, and hold no secret. */
const SHARED = [
  'legacy-peer-deps',
  'omit-lockfile-registry-resolved',
  'package-lock',
  'save-exact',
  'save-prefix',
];

const variableFor = (key: string): string => `npm_config_${key.replaceAll('-', '_')}`;

/** What the user's environment and ~/.npmrc give for a setting, strongest first. */
export function npmSetting(key: string): (string | undefined)[] {
  const values = [process.env[variableFor(key)], process.env[variableFor(key).toUpperCase()]];
  try {
    const npmrc = readFileSync(join(homedir(), '.npmrc'), 'utf8');
    return [...values, new RegExp(`^\\s*${key}\\s*=\\s*["']?([^\\s"']+)`, 'm').exec(npmrc)?.[1]];
  } catch {
    return values;
  }
}

/** npm's settings for this machine's kind of native package. */
function platform(): Record<string, string | undefined> {
  const isGlibc = (): boolean => 'glibcVersionRuntime' in Object(process.report.getReport()).header;
  const libc = process.platform === 'linux' ? (isGlibc() ? 'glibc' : 'musl') : undefined;
  return { os: process.platform, cpu: process.arch, libc };
}

/** Variables that make an install in the sandbox leave what one here would, since its files will be copied back. */
export function npmEnvironment(): Record<string, string> {
  const settings = [
    ...SHARED.map((key) => [key, npmSetting(key).find(Boolean)]),
    ...Object.entries(platform()),
  ];
  return Object.fromEntries(
    settings.flatMap(([key = '', value]) => (value ? [[variableFor(key), value]] : [])),
  );
}
