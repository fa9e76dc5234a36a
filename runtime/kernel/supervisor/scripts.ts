import type { PageApi, ScriptGraph } from '../protocol.ts';
import { RARE_MODULES, withImports } from '../script-graph.ts';

/** The runtime's own code, which only the page can download. Each script is asked for once. */
export class Scripts {
  readonly graph: ScriptGraph;
  modulesAtHand = false;
  readonly #page: PageApi;
  readonly #sources = new Map<string, Promise<string>>();
  #python?: Promise<Uint8Array>;

  constructor(graph: ScriptGraph, page: PageApi) {
    this.graph = graph;
    this.#page = page;
  }

  async get(names: string[]): Promise<Record<string, string>> {
    const entries = names.map(async (name) => [name, await this.#source(name)]);
    return Object.fromEntries(await Promise.all(entries));
  }

  pythonArchive(): Promise<Uint8Array> {
    this.#python ??= this.#page.pythonArchive();
    this.#python.catch(() => (this.#python = undefined));
    return this.#python;
  }

  /** For a program that computes a module's name, which no search of its files would find. */
  async prefetchModules(): Promise<void> {
    await this.get(withImports(this.graph, RARE_MODULES));
    this.modulesAtHand = true;
  }

  #source(name: string): Promise<string> {
    const source = this.#sources.get(name) ?? this.#page.script(name);
    this.#sources.set(name, source);
    source.catch(() => this.#sources.delete(name));
    return source;
  }
}
