import type { ArrayValue, Assignment } from 'unbash';
import { Failure } from '../errors.ts';
import { calculate, keyFor, parseReference } from './arithmetic.ts';
import { expandText, expandWords } from './expand.ts';
import type { Shell } from './shell.ts';
import { endOf } from './variables.ts';

interface Element {
  subscript?: string;
  value: string;
}

/** An assignment whose words are expanded, ready to be made. */
export interface Binding {
  name: string;
  subscript?: string;
  append?: boolean;
  value: string | Element[];
}

async function expandElements(shell: Shell, array: ArrayValue): Promise<Element[]> {
  const elements: Element[][] = [];
  for (const word of array.elements) {
    const keyed = /^\[.+\]=/s.test(word.text) && /^\[(.*?)\]=(.*)$/s.exec(await expandText(shell, word));
    if (keyed) elements.push([{ subscript: keyed[1], value: keyed[2] ?? '' }]);
    else elements.push((await expandWords(shell, [word])).map((value) => ({ value })));
  }
  return elements.flat();
}

export async function expandAssignment(
  shell: Shell,
  { name, index, append, value }: Assignment,
): Promise<Binding> {
  return {
    name,
    append,
    subscript: index && (await expandText(shell, index)),
    value: value.type === 'ArrayValue' ? await expandElements(shell, value) : await expandText(shell, value),
  };
}

export function describeBinding({ name, subscript, append, value }: Binding): string {
  const text = typeof value === 'string' ? value : `(${value.map((element) => element.value).join(' ')})`;
  return `${name}${subscript === undefined ? '' : `[${subscript}]`}${append ? '+' : ''}=${text}`;
}

export function bind(shell: Shell, { name, subscript, append, value }: Binding): void {
  const variable = shell.variables.writable(name);
  if (shell.options.has('allexport')) variable.attributes.add('x');
  if (variable.kind === 'scalar' && (subscript !== undefined || typeof value !== 'string'))
    variable.kind = 'indexed';
  if (typeof value !== 'string') {
    if (!append) variable.items.clear();
    let next = endOf(variable);
    for (const element of value) {
      if (variable.kind === 'associative' && element.subscript === undefined) {
        throw new Failure(`${name}: ${element.value}: must use subscript when assigning associative array`);
      }
      const key = element.subscript === undefined ? String(next) : keyFor(shell, name, element.subscript);
      shell.variables.set(name, element.value, key);
      next = Number(key) + 1;
    }
    return;
  }
  const key = subscript === undefined ? '0' : keyFor(shell, name, subscript);
  const before = (append && variable.items.get(key)) || '';
  const isInteger = variable.attributes.has('i');
  shell.variables.set(
    name,
    isInteger ? String(calculate(shell, before) + calculate(shell, value)) : before + value,
    key,
  );
}

/** Sets `name` or `name[subscript]`, as `read` and `printf -v` do. */
export function bindReference(shell: Shell, reference: string, value: string): void {
  const target = parseReference(reference);
  if (!target) throw new Failure(`\`${reference}': not a valid identifier`);
  bind(shell, { ...target, value });
}
