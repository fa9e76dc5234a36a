import { sameBytes } from '../../../common/bytes';
import type { FileChange } from '../../sandbox/sandbox';
import { EXAMPLE_NAMES, exampleFiles } from '../../projects/examples';
import { sharedFileOf } from './shared';
import type { Base } from './token';

/** An example's files, written as a link would write them. Undefined if this version has no such example. */
export function baseText(name: string): string | undefined {
  return EXAMPLE_NAMES.includes(name) ? JSON.stringify(exampleFiles(name).map(sharedFileOf)) : undefined;
}

/** The example that these files most resemble, if they share a file with one. */
export function baseFor(files: FileChange[]): Base | undefined {
  const shared = (name: string): number => files.filter((file) => isFileOf(name, file)).length;
  const [name] = EXAMPLE_NAMES.filter(shared).sort((a, b) => shared(b) - shared(a));
  return name ? { name, text: baseText(name) ?? '' } : undefined;
}

/** What ships with the app is no secret, whatever its name. */
export function isPublic(file: FileChange): boolean {
  return EXAMPLE_NAMES.some((name) => isFileOf(name, file));
}

function isFileOf(example: string, { path, node }: FileChange): boolean {
  const own = exampleFiles(example).find((file) => file.path === path)?.node;
  return node?.kind === 'file' && own?.kind === 'file' && sameBytes(node.bytes, own.bytes);
}
