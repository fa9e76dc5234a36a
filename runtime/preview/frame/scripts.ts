import { headerOf, SITE_ORIGIN } from '../protocol';
import { blobUrl, textOf, UNLOADABLE, type Page } from './page';
import { rewriteScript } from './rewrite-script';

const NEEDS_COMPILING = /\.(m?ts|[jt]sx|vue|svelte)$/;

interface Import {
  url: URL;
  /** The place of the statement, as a stack names it. */
  from?: string;
}

/**
 * Each module is fetched into a blob, and an import map leads from its address to that blob. So the browser
 * itself links and runs them, cycles and all.
 */
export class Scripts {
  /** The page's own import map. */
  readonly aliases = new Map<string, string>();
  readonly #page: Page;
  readonly #modules = new Map<string, Promise<{ blob: string; imports: Import[] }>>();
  /** The address of the module that each blob holds. */
  readonly addresses = new Map<string, string>();
  readonly #metas = new Map<string, object>();
  readonly #mapped = new Set<string>();
  #unmapped: Record<string, string> = {};

  constructor(page: Page) {
    this.#page = page;
  }

  /** Code that stands in the page. */
  async inline(source: string, base: string): Promise<string> {
    const { code, imports } = this.#rewrite(source, base);
    await this.#gather(imports, new Set());
    return code;
  }

  /** The address to load a script from, once all that it imports is here. */
  async address(url: URL): Promise<string> {
    await this.#gather([{ url }], new Set());
    return (await this.#module({ url })).blob;
  }

  /** The import map for what was gathered since the last one, if anything was. */
  takeImportMap(): HTMLScriptElement[] {
    const imports = this.#unmapped;
    this.#unmapped = {};
    if (Object.keys(imports).length === 0) return [];
    const textContent = JSON.stringify({ imports });
    return [Object.assign(document.createElement('script'), { type: 'importmap', textContent })];
  }

  async import(specifier: string, base: string, options?: ImportCallOptions): Promise<unknown> {
    const resolved = this.resolve(specifier, base);
    const url = URL.canParse(resolved) && this.#page.own(resolved);
    const address = url ? await this.address(url) : resolved;
    document.head.append(...this.takeImportMap());
    return import(/* @vite-ignore */ address, options).finally(
      this.#page.activity.begin(`import ${specifier}`),
    );
  }

  /** A module's `import.meta`. It is always the same object, since Vite keeps `hot` on it. */
  meta(url: string): object {
    const meta = this.#metas.get(url) ?? { url, resolve: (name: string) => this.resolve(name, url) };
    this.#metas.set(url, meta);
    return meta;
  }

  resolve(specifier: string, base: string): string {
    const prefix = [...this.aliases.keys()]
      .filter((key) => key === specifier || (key.endsWith('/') && specifier.startsWith(key)))
      .sort((a, b) => b.length - a.length)[0];
    const aliased = prefix ? this.aliases.get(prefix) + specifier.slice(prefix.length) : specifier;
    const bare = !/^\.{0,2}\//.test(aliased) && !URL.canParse(aliased);
    return bare ? aliased : (this.#page.own(aliased, base)?.href ?? aliased);
  }

  #rewrite(source: string, base: string): { code: string; imports: Import[] } {
    const imports: Import[] = [];
    const code = rewriteScript(source, base, (specifier, offset) => {
      const resolved = this.resolve(specifier, base);
      const lines = source.slice(0, offset).split('\n');
      const from = `at ${base}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
      if (resolved.startsWith(`${SITE_ORIGIN}/`)) imports.push({ url: new URL(resolved), from });
      return resolved;
    });
    return { code, imports };
  }

  async #gather(wanted: Import[], seen: Set<string>): Promise<void> {
    const visit = async ({ url, from }: Import): Promise<void> => {
      const first = !seen.has(url.href);
      seen.add(url.href);
      const { blob, imports } = await this.#module({ url, from });
      if (!this.#mapped.has(url.href)) this.#unmapped[url.href] = blob;
      this.#mapped.add(url.href);
      if (first) await this.#gather(imports, seen);
    };
    await Promise.all(wanted.map(visit));
  }

  #module({ url, from }: Import): Promise<{ blob: string; imports: Import[] }> {
    const module =
      this.#modules.get(url.href) ??
      this.#page.resource(url, 'script', from).then((loaded) => {
        if (!loaded) return { blob: UNLOADABLE, imports: [] };
        if (this.#page.port === undefined && NEEDS_COMPILING.test(url.pathname)) {
          this.#page.report(`${url.pathname} has to be compiled. Start the dev server, such as npm run dev.`);
          return { blob: blobUrl('', 'text/javascript'), imports: [] };
        }
        const type = headerOf(loaded, 'content-type') ?? '';
        if (/json|css/.test(type)) return { blob: blobUrl(loaded.body, type), imports: [] };
        const { code, imports } = this.#rewrite(textOf(loaded), SITE_ORIGIN + loaded.path);
        const blob = blobUrl(`${code}\n//# sourceURL=${url.href}`, 'text/javascript;charset=utf-8');
        this.addresses.set(blob, url.href);
        return { blob, imports };
      });
    this.#modules.set(url.href, module);
    return module;
  }
}
