import { sourceName, type Compiler } from '../compile/compiler.ts';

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
export function installStackTraces(compiler: Compiler): void {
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
  const standard = wrap(formatStack);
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

/** Where a stack trace first enters the program's own code. */
export function placeOf(stack: unknown): Place | undefined {
  const frame = /^ +at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*?|\[\w+\]):(\d+):(\d+)\)?$/m.exec(
    String(stack),
  );
  return frame ? { file: frame[1] as string, line: Number(frame[2]), column: Number(frame[3]) } : undefined;
}

function formatStack(error: Error, sites: NodeJS.CallSite[]): string {
  const isProgram = (site?: NodeJS.CallSite): boolean => /^(?!node:|blob:)./.test(site?.getFileName() ?? '');
  // A native frame, such as Array.map, is shown when the program called it.
  const shown = sites.filter((site, index) => isProgram(site.getFileName() ? site : sites[index + 1]));
  const frames = shown.slice(0, SHOWN_FRAMES).map((site) => `\n    at ${site}`);
  return Error.prototype.toString.call(error) + frames.join('');
}

function corrected(site: NodeJS.CallSite, compiler: Compiler): NodeJS.CallSite {
  const url = site.getScriptNameOrSourceURL();
  if (!url) return site;
  const file = sourceName(url);
  const line = site.getLineNumber();
  const column = (site.getColumnNumber() ?? 0) - (line === 1 ? (compiler.firstLineShifts.get(file) ?? 0) : 0);
  const functionName = (): string | null =>
    site
      .getFunctionName()
      ?.replace(/^eval$/, '')
      .replace('_$def_', 'default') || null;
  const overrides: Record<PropertyKey, unknown> = {
    getFileName: () => file,
    getScriptNameOrSourceURL: () => file,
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
