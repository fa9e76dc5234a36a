import { Failure } from '../errors.ts';
import { encode } from '../text.ts';

export const NAME = /^[A-Za-z_]\w*$/;

export interface Variable {
  kind: 'scalar' | 'indexed' | 'associative';
  /** A scalar is the item '0', as it is in bash. A declared variable without a value has no items. */
  items: Map<string, string>;
  /** The letters of `declare`: i integer, l lower case, n reference, r read-only, u upper case, x exported. */
  attributes: Set<string>;
}

type Scope = Map<string, Variable>;

function blank(): Variable {
  return { kind: 'scalar', items: new Map(), attributes: new Set() };
}

/** Bash lists an associative array by its hash table's buckets: FNV-1, modulo 1024. */
function bucketOf(key: string): number {
  return encode(key).reduce((hash, byte) => Math.imul(hash, 16777619) ^ byte, 2166136261) & 1023;
}

export function keysOf(variable: Variable | undefined): string[] {
  const keys = [...(variable?.items.keys() ?? [])];
  if (variable?.kind === 'associative') return keys.reverse().sort((a, b) => bucketOf(a) - bucketOf(b));
  return keys.sort((a, b) => Number(a) - Number(b));
}

export function valuesOf(variable: Variable | undefined): string[] {
  return keysOf(variable).map((key) => variable?.items.get(key) ?? '');
}

/** The index after the last item of an indexed array. */
export function endOf(variable: Variable | undefined): number {
  let end = 0;
  for (const key of variable?.items.keys() ?? []) end = Math.max(end, Number(key) + 1);
  return end;
}

/** Dynamically scoped: a function sees the locals of its callers. */
export class Variables {
  #scopes: Scope[] = [new Map()];

  static from(env: Record<string, string>): Variables {
    const variables = new Variables();
    for (const [name, value] of Object.entries(env)) variables.set(name, value).attributes.add('x');
    return variables;
  }

  copy(): Variables {
    const copy = new Variables();
    const clone = ({ kind, items, attributes }: Variable): Variable => ({
      kind,
      items: new Map(items),
      attributes: new Set(attributes),
    });
    copy.#scopes = this.#scopes.map(
      (scope) => new Map([...scope].map(([name, variable]) => [name, clone(variable)])),
    );
    return copy;
  }

  async inScope<T>(work: () => Promise<T>): Promise<T> {
    this.#scopes.push(new Map());
    try {
      return await work();
    } finally {
      this.#scopes.pop();
    }
  }

  /** The variable of this very name, though it be a reference to another. */
  own(name: string): Variable | undefined {
    return this.#scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  #follow(name: string, depth = 0): string {
    const variable = this.own(name);
    const target = variable?.attributes.has('n') ? variable.items.get('0') : undefined;
    if (depth > 8) throw new Failure(`${name}: circular name reference`);
    return target ? this.#follow(target, depth + 1) : name;
  }

  find(name: string): Variable | undefined {
    return this.own(this.#follow(name));
  }

  get(name: string): string | undefined {
    return this.find(name)?.items.get('0');
  }

  /** The variable, made global if it does not exist. */
  ensure(name: string): Variable {
    const variable = this.find(name) ?? blank();
    if (!this.find(name)) this.#scopes[0]?.set(this.#follow(name), variable);
    return variable;
  }

  local(name: string): Variable {
    const scope = this.#scopes.at(-1);
    const variable = scope?.get(name) ?? blank();
    if (this.own(name)?.attributes.has('x')) variable.attributes.add('x');
    scope?.set(name, variable);
    return variable;
  }

  writable(name: string): Variable {
    const variable = this.ensure(name);
    if (variable.attributes.has('r')) throw new Failure(`${name}: readonly variable`);
    return variable;
  }

  set(name: string, value: string, key = '0'): Variable {
    const variable = this.writable(name);
    const { attributes } = variable;
    variable.items.set(
      key,
      attributes.has('u') ? value.toUpperCase() : attributes.has('l') ? value.toLowerCase() : value,
    );
    return variable;
  }

  setArray(name: string, values: string[]): void {
    const variable = this.writable(name);
    variable.kind = 'indexed';
    variable.items = new Map(values.map((value, index) => [String(index), value]));
  }

  unset(name: string): void {
    if (this.find(name)?.attributes.has('r')) throw new Failure(`${name}: cannot unset: readonly variable`);
    const target = this.#follow(name);
    this.#scopes.findLast((scope) => scope.has(target))?.delete(target);
  }

  names(): string[] {
    return [...new Set(this.#scopes.flatMap((scope) => [...scope.keys()]))].sort();
  }

  exported(): Record<string, string> {
    const env = new Map<string, string>();
    for (const scope of this.#scopes) {
      for (const [name, { kind, items, attributes }] of scope) {
        const value = items.get('0');
        if (kind === 'scalar' && value !== undefined && attributes.has('x')) env.set(name, value);
      }
    }
    return Object.fromEntries(env);
  }
}
