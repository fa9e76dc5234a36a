import type { HereDoc, Redirect, Redirection } from 'unbash';
import { Failure, reasonOf } from '../errors.ts';
import { orMissing } from '../files.ts';
import { resolvePath } from '../paths.ts';
import { Pipe } from '../pipe.ts';
import { openInput, openOutput } from '../streams.ts';
import { encode } from '../text.ts';
import { expandTemplate, expandText, expandWords } from './expand.ts';
import type { Shell } from './shell.ts';

type Open = NonNullable<ReturnType<Shell['descriptors']['get']>>;

/** A redirection that failed: its command does not run, but the script goes on. */
class CannotRedirect extends Error {}

async function heredocText(shell: Shell, { body, operator, delimiter }: HereDoc): Promise<string> {
  const lines = operator === '<<-' ? body.text.replace(/^\t+/gm, '') : body.text;
  const text = lines === '' || lines.endsWith('\n') ? lines : `${lines}\n`;
  return delimiter?.quoted ? text : expandTemplate(shell, text);
}

async function openFile(shell: Shell, operator: Redirect['operator'], name: string): Promise<Open> {
  try {
    if (operator === '<')
      return { input: await openInput(shell, name), from: name.startsWith('/dev/') ? undefined : 'file' };
    if (operator === '<>') throw new Failure('<> is not supported in this sandbox; use < or >');
    const guarded = operator === '>' && shell.options.has('noclobber');
    if (guarded && (await orMissing(shell.fs.stat(resolvePath(shell.cwd, name)))))
      throw new Failure('cannot overwrite existing file');
    return { output: await openOutput(shell, name, operator.endsWith('>>') ? 'append' : 'replace') };
  } catch (error) {
    throw new CannotRedirect(`${name}: ${reasonOf(error)}`);
  }
}

function numberOf(shell: Shell, { descriptor, operator }: Redirection, closing: boolean): number {
  if (descriptor?.type !== 'FileDescriptorVariable')
    return descriptor?.value ?? (operator.startsWith('<') ? 0 : 1);
  if (!closing) shell.variables.set(descriptor.name, String(Math.max(9, ...shell.descriptors.keys()) + 1));
  return Number(shell.variables.get(descriptor.name));
}

async function changesOf(shell: Shell, redirection: Redirection): Promise<[number, Open][]> {
  const only = (open: Open, closing = false): [number, Open][] => [
    [numberOf(shell, redirection, closing), open],
  ];
  if (redirection.type === 'HereDoc')
    return only({ from: 'pipe', input: Pipe.of(encode(await heredocText(shell, redirection))) });
  const { operator, target } = redirection;
  if (operator === '<<<')
    return only({
      from: 'pipe',
      input: Pipe.of(encode(`${target ? await expandText(shell, target) : ''}\n`)),
    });
  const [name, ...more] = await expandWords(shell, target ? [target] : []);
  if (name === undefined || more.length > 0) throw new CannotRedirect(`${target?.text}: ambiguous redirect`);
  if (operator.endsWith('&') && name === '-') return only({}, true);
  if (operator.endsWith('&') && /^\d+$/.test(name)) {
    const open = shell.descriptors.get(Number(name));
    if (!open?.input && !open?.output) throw new CannotRedirect(`${name}: Bad file descriptor`);
    return only(open);
  }
  const open = await openFile(shell, operator === '<&' ? '<' : operator, name);
  return operator.includes('&') && open.output
    ? [
        [1, open],
        [2, open],
      ]
    : only(open);
}

/** Runs `work` with the redirections in force. Afterwards they are undone, unless they are to be kept, as for `exec`. */
export async function withRedirections(
  shell: Shell,
  redirections: readonly Redirection[],
  work: () => Promise<number>,
  afterwards: 'undo' | 'keep' = 'undo',
): Promise<number> {
  const undo = new Map<number, Open>();
  try {
    for (const redirection of redirections) {
      const changes = await changesOf(shell, redirection);
      for (const [number] of changes)
        if (!undo.has(number)) undo.set(number, shell.descriptors.get(number) ?? {});
      shell.descriptors = new Map([...shell.descriptors, ...changes]);
    }
    return await work();
  } catch (error) {
    if (!(error instanceof CannotRedirect)) throw error;
    await shell.complain(error.message);
    return 1;
  } finally {
    if (afterwards === 'undo' && undo.size > 0) shell.descriptors = new Map([...shell.descriptors, ...undo]);
  }
}
