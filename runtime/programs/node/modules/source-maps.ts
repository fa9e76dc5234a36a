import { originalPositionFor, TraceMap, type SourceMapInput } from '@jridgewell/trace-mapping';
import { fileURLToPath, pathToFileURL } from '../builtins/url.ts';
import { named } from '../errors.ts';
import type { Program } from '../program.ts';

const MARK = '//# sourceMappingURL=';

/** Lines and columns count from 1. */
export interface Origin {
  name?: string;
  fileName: string;
  lineNumber: number;
  columnNumber: number;
}

class SourceMap {
  readonly payload: SourceMapInput;
  readonly #traced: TraceMap;

  constructor(payload: SourceMapInput, { url }: { url?: string } = {}) {
    this.payload = payload;
    this.#traced = new TraceMap(payload, url);
  }

  /** Lines and columns count from 0. */
  findEntry(generatedLine: number, generatedColumn: number): object {
    const origin = this.findOrigin(generatedLine + 1, generatedColumn + 1);
    if (!origin.fileName) return {};
    const { fileName: originalSource, lineNumber = 0, columnNumber = 0, name } = origin;
    return {
      generatedLine,
      generatedColumn,
      originalSource,
      originalLine: lineNumber - 1,
      originalColumn: columnNumber - 1,
      name,
    };
  }

  findOrigin(line: number, column: number): Partial<Origin> {
    if (line < 1 || column < 1) return {};
    const found = originalPositionFor(this.#traced, { line, column: column - 1 });
    if (found.source === null) return {};
    return {
      name: found.name ?? undefined,
      fileName: found.source,
      lineNumber: found.line,
      columnNumber: found.column + 1,
    };
  }
}

export interface SourceMaps {
  SourceMap: typeof SourceMap;
  find(file: string): SourceMap | undefined;
}

/** The source maps of the modules that were loaded while they were switched on. Each is read on first use. */
export function create(program: Program): SourceMaps {
  const maps = new Map<string, SourceMap | undefined>();

  function read(file: string, source: string): SourceMap | undefined {
    const address = /^\S+/.exec(source.slice(source.lastIndexOf(MARK) + MARK.length))?.[0] ?? '';
    const own = file.startsWith('/') ? pathToFileURL(file).href : file;
    const { Buffer } = program.builtin<typeof import('node:buffer')>('buffer');
    try {
      const inline = /^data:[^,]*;base64,/.exec(address)?.[0];
      const url = inline ? own : new URL(address, own).href;
      const bytes = inline
        ? Buffer.from(address.slice(inline.length), 'base64')
        : Buffer.from(program.kernel.files.read(fileURLToPath(url)));
      return new SourceMap(JSON.parse(bytes.toString()), { url });
    } catch {
      // As in Node, a module whose map is missing or broken has none.
      return undefined;
    }
  }

  return {
    ...named({ SourceMap }),
    find(file) {
      const other = file.startsWith('file:') ? fileURLToPath(file) : pathToFileURL(file).href;
      const source = program.mappedSources?.get(file) ?? program.mappedSources?.get(other);
      if (source && !maps.has(source)) maps.set(source, read(file, source));
      return source ? maps.get(source) : undefined;
    },
  };
}
