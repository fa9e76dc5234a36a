import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** Three lessons that use only what docs/workshop.md describes. */
export const SAMPLE_COURSE = 'test/frozen/course-1';

export function filesIn(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((path) => [relative(folder, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}
