import { quote } from '../../../../common/shell-quote.ts';
import { Failure } from '../../errors.ts';
import { parseOptions } from '../../options.ts';
import type { Shell } from '../shell.ts';
import type { Builtin } from './builtin.ts';

const SET_FLAGS: Record<string, string> = {
  a: 'allexport',
  e: 'errexit',
  E: 'errtrace',
  f: 'noglob',
  C: 'noclobber',
  H: 'histexpand',
  m: 'monitor',
  u: 'nounset',
  x: 'xtrace',
};
const SET_OPTIONS = [...Object.values(SET_FLAGS), 'pipefail'].sort();
const SHOPT_OPTIONS =
  'dotglob expand_aliases extglob failglob globstar inherit_errexit nocaseglob nocasematch nullglob'.split(
    ' ',
  );

function setOption(shell: Shell, known: string[], name: string, on: boolean): void {
  if (!known.includes(name))
    throw new Failure(`${name}: unsupported option (this sandbox has ${known.join(', ')})`, 2);
  if (on) shell.options.add(name);
  else shell.options.delete(name);
}

/** Applies flags such as `-euo pipefail`. Letters in `ownLetters` are handed back, with the arguments that follow. */
export function applySetFlags(
  shell: Shell,
  args: string[],
  ownLetters = '',
): { rest: string[]; own: Set<string> } {
  const rest = [...args];
  const own = new Set<string>();
  while (/^[-+]/.test(rest[0] ?? '')) {
    const [sign, ...letters] = rest.shift() ?? '';
    if (letters.length === 0 || letters.join('') === '-') {
      own.add('-');
      break;
    }
    for (const letter of letters) {
      if (ownLetters.includes(letter)) own.add(letter);
      else
        setOption(
          shell,
          SET_OPTIONS,
          (letter === 'o' ? rest.shift() : SET_FLAGS[letter]) ?? `-${letter}`,
          sign === '-',
        );
    }
  }
  return { rest, own };
}

const listed = (shell: Shell, name: string): string =>
  `${name.padEnd(15)}\t${shell.options.has(name) ? 'on' : 'off'}`;

export const SETTINGS: Record<string, Builtin> = {
  async set(call, shell) {
    const { variables } = shell;
    if (call.args.length === 0)
      return call.printLines(variables.names().map((name) => `${name}=${quote(variables.get(name) ?? '')}`));
    if (call.args.join() === '-o') return call.printLines(SET_OPTIONS.map((name) => listed(shell, name)));
    const { rest, own } = applySetFlags(shell, call.args);
    if (rest.length > 0 || own.has('-')) shell.positional = rest;
  },
  async shopt(call, shell) {
    const options = parseOptions(call.args, 's u q', { status: 2 });
    const names = options.operands.length > 0 ? options.operands : SHOPT_OPTIONS;
    if (options.has('s', 'u'))
      return options.operands.forEach((name) => setOption(shell, SHOPT_OPTIONS, name, options.has('s')));
    if (!options.has('q')) await call.printLines(names.map((name) => listed(shell, name)));
    call.status = options.operands.every((name) => shell.options.has(name)) ? 0 : 1;
  },
  async trap(call, shell) {
    const [action, ...events] = call.args.filter((arg) => arg !== '--');
    if (action === undefined || action === '-p')
      return call.printLines([...shell.traps].map(([event, text]) => `trap -- '${text}' ${event}`));
    for (const given of events.length > 0 ? events : [action]) {
      const event = given === '0' ? 'EXIT' : given.toUpperCase().replace(/^SIG/, '');
      if (event === 'DEBUG' || event === 'RETURN')
        throw new Failure(`${event} traps are not supported in this sandbox`);
      if (action === '-' || events.length === 0) shell.traps.delete(event);
      else shell.traps.set(event, action);
    }
  },
  async alias(call, shell) {
    for (const arg of call.args.length > 0 ? call.args : shell.aliases.keys()) {
      const [, name = '', text] = /^([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
      if (text !== undefined) shell.aliases.set(name, text);
      else if (shell.aliases.has(name)) await call.print(`alias ${name}='${shell.aliases.get(name)}'\n`);
      else await call.complain(`${name}: not found`);
    }
  },
  async unalias(call, shell) {
    for (const name of call.args) if (!shell.aliases.delete(name)) await call.complain(`${name}: not found`);
  },
  history: (call, shell) =>
    call.printLines(shell.history.map((line, index) => `${String(index + 1).padStart(5)}  ${line}`)),
  async umask(call) {
    if (call.args.length > 0 && Number(call.args[0]) !== 22)
      throw new Failure('is always 022 in this sandbox; use chmod');
    if (call.args.length === 0) await call.print('0022\n');
  },
};
