import path from 'path-browserify';
import type { SandboxFiles } from '../../sandbox/sandbox';
import type { Instructions } from './project';
import { linesOf } from './markdown';
import { readText } from './text';

/** In order of preference. A folder gives only the first of them that says anything. */
const NAMES = ['agents.md', 'claude.md'];

/** A line that holds nothing but `@docs/style.md`. */
const IMPORT = /^\s*@(\S{1,1000}\.md)\s*$/i;

/** Outermost first, so that the nearest file has the last word. */
export async function readInstructions(files: SandboxFiles, paths: string[]): Promise<Instructions[]> {
  const byFolder = new Map<string, string[]>();
  for (const name of NAMES) {
    for (const each of paths.filter((each) => isNamed(each, name))) {
      const folder = path.dirname(each);
      byFolder.set(folder, [...(byFolder.get(folder) ?? []), each]);
    }
  }
  const found = await Promise.all([...byFolder.values()].map((choices) => firstWithText(files, choices)));
  const depth = (each: Instructions): number => each.path.split('/').length;
  return found.flat().sort((a, b) => depth(a) - depth(b) || a.path.localeCompare(b.path));
}

const isNamed = (each: string, name: string): boolean => path.basename(each).toLowerCase() === name;

async function firstWithText(files: SandboxFiles, choices: string[]): Promise<Instructions[]> {
  for (const choice of choices) {
    const text = (await withImports(files, choice, new Set()))?.trim();
    if (text) return [{ path: choice, text }];
  }
  return [];
}

/** Each file comes in once, which also ends a circle of imports. */
async function withImports(
  files: SandboxFiles,
  file: string,
  seen: Set<string>,
): Promise<string | undefined> {
  const real = (await files.realPath(file)) ?? file;
  if (seen.has(real)) return '';
  seen.add(real);
  const text = await readText(files, file);
  if (text === undefined) return undefined;

  const lines: string[] = [];
  for (const line of linesOf(text)) {
    const name = line.kind === 'prose' ? IMPORT.exec(line.text)?.[1] : undefined;
    const target = name && path.join(path.dirname(file), name);
    const imported = target && !target.startsWith('../') ? await withImports(files, target, seen) : undefined;
    lines.push(imported?.trim() ?? line.text);
  }
  return lines.join('\n');
}
