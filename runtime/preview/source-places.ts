import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { unescaped } from '../../common/addresses';
import { WORKSPACE } from '../contract';

/** As Chromium, Firefox and Safari write a line of a stack. */
const STACK_LINE = /(?:^\s*at (?:[^\n]*? )?\(?|@)(https?:\/\/\S+):(\d+):(\d+)\)?$/gm;
const NOT_THE_PROJECT = /(^|\/)node_modules\/|^@(?!fs\/)/;
/** Asking a server for a page once more could change something. */
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;

/** Tells where in the project's source a stack begins, through the source maps of one page's scripts. */
export class SourcePlaces {
  readonly #read: (path: string) => Promise<string>;
  readonly #maps = new Map<string, Promise<TraceMap | undefined>>();

  constructor(read: (path: string) => Promise<string>) {
    this.#read = read;
  }

  /** Such as `src/App.jsx:12`. Packages are passed over, since the fault is seldom theirs. */
  async locate(stack: string): Promise<string | undefined> {
    for (const [, address = '', line, column] of stack.matchAll(STACK_LINE)) {
      const url = URL.canParse(address) && new URL(address);
      if (!url || NOT_THE_PROJECT.test(fileOf(url))) continue;
      const place = await this.#original(url, Number(line), Number(column) - 1);
      if (!NOT_THE_PROJECT.test(place)) return place;
    }
    return undefined;
  }

  async #original(url: URL, line: number, column: number): Promise<string> {
    const map = SCRIPT.test(url.pathname) && line > 0 && (await this.#mapOf(url));
    const position = { line, column: Math.max(0, column) };
    const found = map
      ? [position, { ...position, bias: LEAST_UPPER_BOUND } as const]
          .map((needle) => originalPositionFor(map, needle))
          .find(({ source }) => source !== null)
      : undefined;
    if (!found?.source) return `${fileOf(url)}:${line}`;
    // A map may give the script's own file by its full path on the server.
    const source = fileOf(new URL(found.source, url));
    return `${source.endsWith(`/${fileOf(url)}`) ? fileOf(url) : source}:${found.line}`;
  }

  #mapOf(url: URL): Promise<TraceMap | undefined> {
    const load = async (): Promise<TraceMap | undefined> => {
      const script = await this.#read(url.pathname + url.search);
      const address = [...script.matchAll(/\/\/# sourceMappingURL=(\S+)/g)].at(-1)?.[1];
      if (!address) return undefined;
      if (address.startsWith('data:')) return new TraceMap(await (await fetch(address)).text(), url.href);
      const mapUrl = new URL(address, url);
      return new TraceMap(await this.#read(mapUrl.pathname), mapUrl.href);
    };
    const map = this.#maps.get(url.href) ?? load().catch(() => undefined);
    this.#maps.set(url.href, map);
    return map;
  }
}

function fileOf({ pathname }: URL): string {
  const path = unescaped(pathname).replace(new RegExp(`^(/@fs)?${WORKSPACE}/`), '/');
  return path.slice(1) || '/';
}
