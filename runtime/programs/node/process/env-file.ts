import { withoutBom } from '../../../../common/encodings.ts';

const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** The variables of a .env file. */
export function parseEnv(text: string): Record<string, string> {
  const lines = withoutBom(text).replaceAll('\r\n', '\n');
  const entries = [...lines.matchAll(ASSIGNMENT)].map(([, name, double, single, backtick, bare = '']) => [
    name,
    double?.replaceAll('\\n', '\n') ?? single ?? backtick ?? bare.trim(),
  ]);
  return Object.fromEntries(entries);
}
