import { fileURLToPath } from '../builtins/url.ts';
import { sourceName, type Compiler } from '../compile/compiler.ts';
import type { SourceMaps } from '../modules/source-maps.ts';
import type { Program } from '../program.ts';

type Prepare = (error: Error, sites: NodeJS.CallSite[]) => unknown;

export interface Place {
  file: string;
  line: number;
  column: number;
}

/** Our own frames count against the limit, though they are not shown. */
const STACK_TRACE_LIMIT = 25;
const SHOWN_FRAMES = 10;

/**
 * Programs are run through `eval`, with a wrapper on their first line. This makes stack traces, and the call
 * sites that libraries ask V8 for, show plain files and true columns. Other engines keep their own format.
 */
export function installStackTraces(program: Program): void {
  const { compiler, options } = program;
  useSourceMaps(program, options.flags['enable-source-maps'] !== undefined);
  const wrappers = new WeakSet<Prepare>();
  const wrap = (prepare: Prepare): Prepare => {
    const wrapper: Prepare = (error, sites) =>
      prepare(
        error,
        sites.map((site) => corrected(site, compiler)),
      );
    wrappers.add(wrapper);
    return wrapper;
  };
  const standard = wrap((error, sites) => formatStack(program, error, sites));
  let current = standard;
  Error.stackTraceLimit = STACK_TRACE_LIMIT;
  Object.defineProperty(Error, 'prepareStackTrace', {
    configurable: true,
    get: () => current,
    set(prepare?: Prepare) {
      if (typeof prepare !== 'function') current = standard;
      else current = wrappers.has(prepare) ? prepare : wrap(prepare);
    },
  });
}

export function useSourceMaps(program: Program, enabled: boolean): void {
  program.mappedSources = enabled ? (program.mappedSources ?? new Map()) : undefined;
}

export function noteSourceMap({ mappedSources }: Program, name: string, source: string): void {
  if (mappedSources && source.includes('//# sourceMappingURL=')) mappedSources.set(name, source);
}

/** Where a stack trace first enters the program's own code. */
export function placeOf(stack: unknown): Place | undefined {
  const frame = /^ +at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*?|\[\w+\]):(\d+):(\d+)\)?$/m.exec(
    String(stack),
  );
  return frame ? { file: frame[1] as string, line: Number(frame[2]), column: Number(frame[3]) } : undefined;
}

function formatStack(program: Program, error: Error, sites: NodeJS.CallSite[]): string {
  const isProgram = (site?: NodeJS.CallSite): boolean => /^(?!node:)./.test(site?.getFileName() ?? '');
  // A native frame, such as Array.map, is shown when the program called it.
  const shown = sites.filter((site, index) => isProgram(site.getFileName() ? site : sites[index + 1]));
  const most = Error.stackTraceLimit === STACK_TRACE_LIMIT ? SHOWN_FRAMES : Infinity;
  const frames = shown.slice(0, most).map((site) => `\n    at ${mapped(program, site)}`);
  return Error.prototype.toString.call(error) + frames.join('');
}

function mapped(program: Program, site: NodeJS.CallSite): string {
  const [file, line, column] = [
    site.getFileName() ?? '',
    site.getLineNumber() ?? 0,
    site.getColumnNumber() ?? 0,
  ];
  const sources = program.mappedSources;
  const hasMap = sources?.has(file) || (file.startsWith('file:') && sources?.has(fileURLToPath(file)));
  const map = hasMap ? program.builtin<SourceMaps>('internal/source-maps').find(file) : undefined;
  const { fileName, lineNumber, columnNumber } = map?.findOrigin(line, column) ?? {};
  if (!fileName) return String(site);
  const original = fileName.startsWith('file:') ? fileURLToPath(fileName) : fileName;
  return String(site).replace(`${file}:${line}:${column}`, () => `${original}:${lineNumber}:${columnNumber}`);
}

function corrected(site: NodeJS.CallSite, compiler: Compiler): NodeJS.CallSite {
  const url = site.getScriptNameOrSourceURL();
  if (!url) return site;
  // Tools hide the frames that are named as Node's own are.
  const file = url.startsWith('blob:') ? 'node:internal/worker' : sourceName(url);
  const shift = compiler.shifts.get(file);
  const given = site.getLineNumber() ?? 0;
  const line = given + (shift?.line ?? 0);
  const column = (site.getColumnNumber() ?? 0) + (given === 1 ? (shift?.column ?? 0) : 0);
  const functionName = (): string | null =>
    site
      .getFunctionName()
      ?.replace(/^eval$/, '')
      .replace('_$def_', 'default') || null;
  const overrides: Record<PropertyKey, unknown> = {
    getFileName: () => file,
    getScriptNameOrSourceURL: () => file,
    getLineNumber: () => line,
    getColumnNumber: () => column,
    getFunctionName: functionName,
    getEvalOrigin: () => undefined,
    isEval: () => false,
    toString() {
      const place = `${file}:${line}:${column}`;
      const [, awaited = '', label] = /^(async )?(?:(.*?) \()?/.exec(String(site)) ?? [];
      const name = label?.replace(/\.eval\b/, '.<anonymous>').replace('_$def_', 'default');
      return awaited + (name && name !== 'eval' ? `${name} (${place})` : place);
    },
  };
  const methodOf = (key: PropertyKey): unknown => {
    const value = Reflect.get(site, key) as unknown;
    return typeof value === 'function' && key !== 'constructor' ? value.bind(site) : value;
  };
  return new Proxy(site, {
    get: (_, key) => (Object.hasOwn(overrides, key) ? overrides[key] : methodOf(key)),
  });
}
