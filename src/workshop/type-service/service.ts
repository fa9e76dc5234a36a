import ts from 'typescript';
import lessonSource from '../guest/lesson.ts?raw';
import typesSource from 'virtual:lesson-types';

const LIBRARIES = import.meta.glob<string>(
  '../../../node_modules/typescript/lib/lib.{es5,es201?,es201?.*,es202[0-3],es202[0-3].*,decorators,decorators.legacy}.d.ts',
  { query: '?raw', import: 'default', eager: true, exhaustive: true },
);

const GLOBALS = `
declare const console: Record<'log' | 'error' | 'warn' | 'info' | 'table', (...values: unknown[]) => void>;
declare function setTimeout(callback: (...args: any[]) => void, milliseconds?: number): unknown;
declare function structuredClone<Value>(value: Value): Value;
declare const crypto: { randomUUID(): string };
declare module 'node:*';
`;

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowImportingTsExtensions: true,
  noEmit: true,
  types: [],
  paths: { tabwright: ['/tabwright/types.ts'], 'tabwright/lesson': ['/tabwright/lesson.ts'] },
};

interface Span {
  from: number;
  to: number;
}

export interface Explanation {
  signature: string;
  comment: string;
}

/** What an editor asks about a file. Each call brings the file's present text. */
export interface TypeService {
  /** `others` are the files that it may import. */
  errors(path: string, text: string, others?: Record<string, string>): (Span & { message: string })[];
  completions(path: string, text: string, at: number): { name: string; kind: string; rank: number }[];
  explainCompletion(path: string, text: string, at: number, name: string): Explanation | undefined;
  explain(path: string, text: string, at: number): (Span & Explanation) | undefined;
}

/** TypeScript's own language service, on files in memory. It reads code, and runs none. */
export function typeService(): TypeService {
  const files = new Map<string, { text: string; version: number }>();
  function put(path: string, text: string): string {
    const known = files.get(`/${path}`);
    if (known?.text !== text) files.set(`/${path}`, { text, version: (known?.version ?? 0) + 1 });
    return `/${path}`;
  }
  for (const [path, text] of Object.entries(LIBRARIES)) put(path.slice(path.lastIndexOf('/') + 1), text);
  put('tabwright/types.ts', typesSource);
  put('tabwright/lesson.ts', lessonSource);
  const globals = put('globals.d.ts', GLOBALS);

  let root = globals;
  const open = (path: string, text: string): string => (root = put(path, text));
  const service = ts.createLanguageService({
    getCompilationSettings: () => OPTIONS,
    getScriptFileNames: () => [globals, root],
    getScriptVersion: (path) => String(files.get(path)?.version),
    getScriptSnapshot: (path) =>
      files.has(path) ? ts.ScriptSnapshot.fromString(files.get(path)?.text ?? '') : undefined,
    getCurrentDirectory: () => '/',
    getDefaultLibFileName: () => '/lib.es2023.d.ts',
    fileExists: (path) => files.has(path),
    readFile: (path) => files.get(path)?.text,
  });

  return {
    errors(path, text, others = {}) {
      for (const [other, source] of Object.entries(others)) put(other, source);
      const file = open(path, text);
      const syntax = service.getSyntacticDiagnostics(file);
      return (syntax.length > 0 ? syntax : service.getSemanticDiagnostics(file)).map(
        ({ start = 0, length = 0, messageText }) => ({
          from: start,
          to: start + length,
          message: ts.flattenDiagnosticMessageText(messageText, '\n'),
        }),
      );
    },
    completions: (path, text, at) =>
      (service.getCompletionsAtPosition(open(path, text), at, {})?.entries ?? []).map(
        ({ name, kind, sortText }) => ({
          name,
          kind,
          rank: parseInt(sortText) || 0,
        }),
      ),
    explainCompletion(path, text, at, name) {
      const details = service.getCompletionEntryDetails(
        open(path, text),
        at,
        name,
        {},
        undefined,
        {},
        undefined,
      );
      return details && explanationOf(details);
    },
    explain(path, text, at) {
      const info = service.getQuickInfoAtPosition(open(path, text), at);
      return info && { from: info.textSpan.start, to: ts.textSpanEnd(info.textSpan), ...explanationOf(info) };
    },
  };
}

function explanationOf(info: Pick<ts.QuickInfo, 'displayParts' | 'documentation'>): Explanation {
  return {
    signature: ts.displayPartsToString(info.displayParts),
    comment: ts.displayPartsToString(info.documentation),
  };
}
