import type { ScriptGraph } from '../protocol.ts';
import { withImports } from '../script-graph.ts';

/**
 * The globals that our own code sees. They are handed to each chunk as arguments, so that a program which
 * replaces them (fake timers do) disturbs nothing, and so that a copy of the code can run on other ones.
 */
export type World = Record<string, unknown> & { Promise: PromiseConstructor };

/** One set of running modules. Two instances share code, and no state. */
export interface Instance {
  require<Exports>(name: string): Exports;
}

type Factory = (...args: unknown[]) => void;

/** Taken before any program can replace it. Called by another name, `eval` runs in the global scope. */
const evaluate = eval;

/** Loads the runtime's code, which build/embedded-scripts.ts has cut into chunks of text. */
export class Chunks {
  readonly world: World;
  download?: (names: string[]) => Promise<Record<string, string>>;
  /** Where the worker can block, code is fetched when it is first required. */
  downloadSync?: (names: string[]) => Record<string, string>;
  readonly #graph: ScriptGraph;
  readonly #sources: Record<string, string>;
  readonly #shared = new Map<string, { exports: unknown }>();
  readonly #factories = new Map<string, Factory>();

  constructor(graph: ScriptGraph, sources: Record<string, string>, world: World) {
    this.#graph = graph;
    this.#sources = sources;
    this.world = world;
  }

  get complete(): boolean {
    return this.#missing(this.#all).length === 0;
  }

  /** Makes these chunks, or all of them, ready for `require`. */
  async fetch(names = this.#all): Promise<void> {
    const missing = this.#missing(names);
    if (missing.length > 0) Object.assign(this.#sources, await this.download?.(missing));
  }

  instance(world = this.world): Instance {
    const modules = new Map<string, { exports: unknown }>();
    const globals = Object.keys(this.world).map((name) => world[name]);

    const require = <Exports>(name: string): Exports => {
      const home = this.#graph[name]?.shared && world === this.world ? this.#shared : modules;
      let module = home.get(name);
      if (!module) {
        const factory = this.#factory(name);
        home.set(name, (module = { exports: {} }));
        factory(module, require, importChunk, ...globals);
      }
      return module.exports as Exports;
    };
    const importChunk = (name: string): Promise<unknown> => {
      const fetched = this.#missing([name]).length > 0 ? this.fetch([name]) : undefined;
      return world.Promise.resolve(fetched).then(() => require(name));
    };
    return { require };
  }

  /** Python is downloaded only by those who run it. */
  get #all(): string[] {
    return Object.keys(this.#graph).filter((name) => name !== 'python');
  }

  #missing(names: string[]): string[] {
    return withImports(this.#graph, names).filter(
      (name) => !(name in this.#sources || STARTERS.includes(name)),
    );
  }

  #factory(name: string): Factory {
    const known = this.#factories.get(name);
    if (known) return known;
    if (!(name in this.#sources)) Object.assign(this.#sources, this.downloadSync?.(this.#missing([name])));
    const source = this.#sources[name];
    if (source === undefined) {
      this.fetch().catch(() => {});
      throw new Error(`The "${name}" part of the sandbox is still downloading. Run the command again.`);
    }
    const parameters = ['module', 'require', 'importChunk', ...Object.keys(this.world)];
    const code = `(function(${parameters}){"use strict";${source}\n})\n//# sourceURL=node:internal/${name}`;
    const factory = evaluate(code) as Factory;
    this.#factories.set(name, factory);
    return factory;
  }
}

const STARTERS = ['supervisor', 'starter'];
