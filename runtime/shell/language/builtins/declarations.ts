import type { Call } from '../../call.ts';
import { Failure } from '../../errors.ts';
import { parseOptions } from '../../options.ts';
import { keyFor, parseReference } from '../arithmetic.ts';
import { bind, type Binding } from '../assign.ts';
import type { Shell } from '../shell.ts';
import { keysOf, type Variable } from '../variables.ts';
import type { Builtin } from './builtin.ts';

function describe(name: string, variable: Variable): string {
  const { kind, items, attributes } = variable;
  const quoted = (key: string): string => `"${items.get(key)?.replace(/["$`\\]/g, '\\$&')}"`;
  const flags = { scalar: '', indexed: 'a', associative: 'A' }[kind] + [...attributes].sort().join('');
  const head = `declare -${flags || '-'} ${name}`;
  if (kind === 'scalar') return items.size > 0 ? `${head}=${quoted('0')}` : head;
  const elements = keysOf(variable).map(
    (key) => `[${/^[\w.-]+$/.test(key) ? key : JSON.stringify(key)}]=${quoted(key)}`,
  );
  return `${head}=(${elements.join(' ')}${kind === 'associative' && items.size > 0 ? ' ' : ''})`;
}

async function declareFunctions(
  call: Call,
  shell: Shell,
  names: string[],
  flags: Set<string>,
): Promise<void> {
  for (const name of names.length > 0 ? names : [...shell.functions.keys()].sort()) {
    const defined = shell.functions.get(name);
    const text = defined?.source.text.slice(defined.definition.pos, defined.definition.end);
    if (text === undefined) call.status = 1;
    else if (flags.has('x')) shell.variables.set(`BASH_FUNC_${name}%%`, text).attributes.add('x');
    else await call.printLines([flags.has('f') ? text : names.length > 0 ? name : `declare -f ${name}`]);
  }
}

function parseBinding(arg: string): Omit<Binding, 'value'> & Partial<Binding> {
  const [, target = '', plus, value] = /^(.*?)(?:(\+?)=(.*))?$/s.exec(arg) ?? [];
  const reference = parseReference(target);
  if (!reference) throw new Failure(`\`${arg}': not a valid identifier`);
  return { ...reference, append: !!plus, value };
}

/** `declare` and its relatives, which differ in the flags they imply, and in whether a function's variable is local. */
function declaration(implied: string, scope: 'local' | 'global'): Builtin {
  return async (call, shell, bindings) => {
    const count = call.args.findIndex((arg) => !/^[-+]./.test(arg)) >>> 0;
    const names = call.args.slice(count);
    const letters = (sign: string): string[] =>
      call.args.slice(0, count).flatMap((arg) => (arg[0] === sign ? [...arg.replace(/^[-+]+/, '')] : []));
    const unexports = implied === 'x' && letters('-').includes('n');
    const flags = new Set(unexports ? [] : [...implied, ...letters('-')]);
    const unknown = [...flags].find((flag) => !'aAfFgilnprux'.includes(flag));
    if (unknown) throw new Failure(`-${unknown}: invalid option`, 2);
    if (flags.has('f') || flags.has('F')) return declareFunctions(call, shell, names, flags);
    const attributes = [...flags].filter((flag) => 'ilnrux'.includes(flag));

    if (flags.has('p') || names.length === 0) {
      for (const name of names.length > 0 ? names : shell.variables.names()) {
        const variable = shell.variables.own(name);
        if (!variable) await call.complain(`${name}: not found`);
        else if (attributes.every((flag) => variable.attributes.has(flag)))
          await call.printLines([describe(name, variable)]);
      }
      return;
    }
    for (const arg of names) {
      const { value, ...target } = bindings.get(arg) ?? parseBinding(arg);
      const isLocal =
        scope === 'local' && !flags.has('g') && shell.callStack.some((frame) => frame !== 'source');
      const variable = isLocal ? shell.variables.local(target.name) : shell.variables.ensure(target.name);
      if (flags.has('a')) variable.kind = 'indexed';
      if (flags.has('A')) variable.kind = 'associative';
      for (const flag of unexports ? 'x' : letters('+')) variable.attributes.delete(flag);
      for (const flag of attributes) if (flag !== 'r' && flag !== 'n') variable.attributes.add(flag);
      if (value !== undefined) bind(shell, { ...target, value });
      for (const flag of attributes) variable.attributes.add(flag);
    }
  };
}

const declare = declaration('', 'local');

export const DECLARATIONS: Record<string, Builtin> = {
  declare,
  typeset: declare,
  export: declaration('x', 'global'),
  readonly: declaration('r', 'global'),
  async local(call, shell, bindings) {
    if (shell.callStack.length === 0) throw new Failure('can only be used in a function');
    await declare(call, shell, bindings);
  },
  async unset(call, shell) {
    const options = parseOptions(call.args, 'f v', { status: 2 });
    for (const operand of options.operands) {
      const { name = operand, subscript } = parseReference(operand) ?? {};
      const variable = options.has('f') ? undefined : shell.variables.find(name);
      if (!variable && !options.has('v')) shell.functions.delete(name);
      else if (subscript === undefined || subscript === '@') shell.variables.unset(name);
      else variable?.items.delete(keyFor(shell, name, subscript.replace(/^(["'])(.*)\1$/s, '$2')));
    }
  },
};
