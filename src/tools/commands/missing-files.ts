import type { Workspace } from '../../harness/workspace';

const NOT_FOUND = /No such file|ENOENT|Cannot find module/;
const MAX_NOTES = 3;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function complaintsIn(output: string): string {
  return output
    .split('\n')
    .filter((line) => NOT_FOUND.test(line))
    .join('\n');
}

/** The withheld files that a command looked for. */
export function withheldFilesIn(output: string, { withheld }: Workspace): string[] {
  const words = new Set(complaintsIn(output).split(/[\s/:'"`‘’]+/));
  return withheld.filter((path) => words.has(nameOf(path)));
}

/** Explains the files that a command did not find, where they are withheld, or are spelled in a way that looks the same. */
export function missingFileNotes(output: string, workspace: Workspace): string {
  const complaints = complaintsIn(output);
  if (!complaints) return '';
  const notes = withheldFilesIn(output, workspace).map(
    (path) => `${path} exists, but is withheld from you as a possible secret.`,
  );

  const composed = complaints.normalize();
  for (const path of /\P{ASCII}/u.test(complaints) ? workspace.files.keys() : []) {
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
