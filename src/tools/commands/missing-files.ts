import type { Workspace } from '../../harness/workspace';

const NOT_FOUND = /No such file|ENOENT|Cannot find module/;
const MAX_NOTES = 3;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Explains the files that a command did not find, where they are withheld, or are spelled in a way that looks the same. */
export function missingFileNotes(output: string, { withheld, files }: Workspace): string {
  const complaints = output
    .split('\n')
    .filter((line) => NOT_FOUND.test(line))
    .join('\n');
  if (!complaints) return '';
  const words = new Set(complaints.split(/[\s/:'"`‘’]+/));
  const notes = withheld
    .filter((path) => words.has(nameOf(path)))
    .map((path) => `${path} exists, but is withheld from you as a possible secret.`);

  const composed = complaints.normalize();
  for (const path of /\P{ASCII}/u.test(complaints) ? files.keys() : []) {
    const name = nameOf(path);
    if (complaints.includes(name) || !composed.includes(name.normalize())) continue;
    const spelled = path.replace(
      /[^ -&(-[\]-~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    notes.push(`Did you mean $'${spelled}'? It looks the same, but its accents are spelled differently.`);
  }
  return notes
    .slice(0, MAX_NOTES)
    .map((note) => `[${note}]\n`)
    .join('');
}
