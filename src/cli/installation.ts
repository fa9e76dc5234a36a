import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This file is in src/cli, and is built into lib/cli. */
export const PACKAGE_FOLDER = join(fileURLToPath(import.meta.url), '../../..');

export function builtApp(): string {
  const folder = join(PACKAGE_FOLDER, 'dist');
  if (existsSync(join(folder, 'index.html'))) return folder;
  throw new Error(`The app is not built yet. Run \`npm run build\` in ${PACKAGE_FOLDER}.`);
}
