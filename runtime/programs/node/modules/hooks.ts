import type { Attributes } from '../compile/esm.ts';
import { codedError } from '../errors.ts';

export interface ResolveContext {
  conditions: string[];
  importAttributes: Attributes;
  parentURL?: string;
}

export interface Resolved {
  url: string;
  format?: string | null;
  importAttributes?: Attributes;
}

export interface LoadContext {
  conditions: string[];
  importAttributes: Attributes;
  format?: string | null;
}

export interface Loaded {
  format?: string | null;
  source?: string | ArrayBuffer | ArrayBufferView | null;
}

type Step<Context, Result> = (input: string, context: Context) => Result;
type Hook = (input: string, context: object, next: Step<object | undefined, unknown>) => unknown;

export interface HookSet {
  resolve?: Hook;
  load?: Hook;
}

/** Calls the hook that was added last. Each may call the one before it, and the first may call `last`. */
function chain<Context extends object, Result>(
  sets: HookSet[],
  kind: keyof HookSet,
  last: Step<Context, Result>,
): Step<Context, Result> {
  return sets.reduce<Step<Context, Result>>((next, { [kind]: hook }) => {
    if (!hook) return next;
    return (input, context) =>
      hook(input, context, (other, changes) => next(other, { ...context, ...changes })) as Result;
  }, last);
}

function checked<Result extends Resolved | Loaded>(kind: keyof HookSet, result: Result): Result {
  const fault =
    Object(result) !== result
      ? 'an object'
      : kind === 'resolve' && !URL.canParse((result as Resolved).url) && 'a URL';
  if (fault) {
    const message = `Expected ${fault} to be returned from the "${kind}" hook.`;
    throw codedError(TypeError, 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
  }
  return result;
}

/** The hooks of `module.registerHooks`, which `import` and `require` both go through. */
export class SyncHooks {
  #sets: HookSet[] = [];

  get active(): boolean {
    return this.#sets.length > 0;
  }

  add({ resolve, load }: HookSet): HookSet & { deregister(): void } {
    const set = {
      resolve,
      load,
      deregister: () => void (this.#sets = this.#sets.filter((each) => each !== set)),
    };
    this.#sets = [...this.#sets, set];
    return set;
  }

  resolve(specifier: string, context: ResolveContext, last: Step<ResolveContext, Resolved>): Resolved {
    return this.active
      ? checked('resolve', chain(this.#sets, 'resolve', last)(specifier, context))
      : last(specifier, context);
  }

  load(url: string, context: LoadContext, last: Step<LoadContext, Loaded>): Loaded {
    return checked('load', chain(this.#sets, 'load', last)(url, context));
  }
}

/** The hooks of `module.register` and `--loader`, which only `import` goes through. */
export class AsyncHooks {
  readonly sets: HookSet[] = [];

  async resolve(
    specifier: string,
    context: ResolveContext,
    last: Step<ResolveContext, Resolved>,
  ): Promise<Resolved> {
    const first = chain(this.sets, 'resolve', async (...args: Parameters<typeof last>) => last(...args));
    return checked('resolve', await first(specifier, context));
  }

  async load(url: string, context: LoadContext, last: Step<LoadContext, Loaded>): Promise<Loaded> {
    const first = chain(this.sets, 'load', async (...args: Parameters<typeof last>) => last(...args));
    return checked('load', await first(url, context));
  }
}

export const textOf = (source: Loaded['source']): string =>
  typeof source === 'string' ? source : new TextDecoder().decode(source as ArrayBuffer);
