import type { CommandExpansionPart, ProcessSubstitutionPart } from 'unbash';
import { Pipe } from '../pipe.ts';
import { Collector, type Descriptors } from '../streams.ts';
import { decode } from '../text.ts';
import type { Shell } from './shell.ts';
import { statementsOf } from './syntax.ts';

type Substitution = CommandExpansionPart | ProcessSubstitutionPart;

function runWith(shell: Shell, { script, pos, text }: Substitution, changes: Descriptors): Promise<number> {
  const statements = statementsOf(script);
  const child = shell.fork({ descriptors: new Map([...shell.descriptors, ...changes]) });
  // A heredoc or a brace expansion is parsed by itself, so its positions are not those of the script.
  if (script?.source || !shell.source.text.startsWith(text, pos))
    child.source = { ...shell.source, text: script?.source ?? ' '.repeat(pos) + text };
  if (!child.options.has('inherit_errexit')) child.options.delete('errexit');
  // `$(<file)` reads the file.
  if (statements.length === 1) child.options.add('bare_redirect_prints');
  return shell.interpreter.runToExit(child, () => shell.interpreter.runStatements(child, statements));
}

async function outputOf(shell: Shell, part: Substitution): Promise<Uint8Array> {
  const output = new Collector();
  shell.substitutionStatus = await runWith(shell, part, new Map([[1, { output }]]));
  return output.bytes();
}

/** `$(…)`. */
export async function substituteCommand(shell: Shell, part: Substitution): Promise<string> {
  const text = decode(await outputOf(shell, part)).replaceAll('\0', '');
  shell.status = shell.substitutionStatus ?? 0;
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}

/** `<(…)` and `>(…)`. They go through a real file, so that `node` can open them too. */
export async function substituteProcess(shell: Shell, part: ProcessSubstitutionPart): Promise<string> {
  const { operator } = part;
  const path = `/tmp/.fd${Math.random().toString(36).slice(2, 10)}`;
  await shell.fs.writeFile(path, operator === '<' ? await outputOf(shell, part) : new Uint8Array());
  const { descriptors } = shell;
  shell.cleanups.push(async () => {
    const input = operator === '>' && Pipe.of(await shell.fs.readFileBuffer(path));
    await shell.fs.rm(path, { force: true });
    if (input) await runWith(shell, part, new Map([...descriptors, [0, { input }]]));
  });
  return path;
}
