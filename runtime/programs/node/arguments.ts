export const NODE_VERSION = '24.16.0';

type Run =
  | { kind: 'file' | 'check'; path: string }
  | { kind: 'eval'; source: string; print: boolean }
  | { kind: 'stdin'; print: boolean; check: boolean }
  | { kind: 'tests'; paths: string[] }
  /** Nothing runs: the answer is known from the arguments. */
  | { kind: 'answer'; text: string; code: number };

export interface NodeOptions {
  run: Run;
  /** What follows the script. */
  args: string[];
  execArgv: string[];
  /** Each flag's values, by its long name without the dashes. A flag that takes none has ''. */
  flags: Record<string, string[] | undefined>;
}

const SHORT: Record<string, string> = {
  '-e': 'eval',
  '-p': 'print',
  '-pe': 'print',
  '-c': 'check',
  '-r': 'require',
  '-v': 'version',
  '-h': 'help',
  '-C': 'conditions',
  '-i': 'interactive',
};

const WITH_VALUE =
  /^(eval|require|import|conditions|input-type|env-file(-if-exists)?|unhandled-rejections|title|watch-path|test-coverage-(in|ex)clude|inspect-port|disable-(warning|proto)|(experimental-)?loader|dns-result-order|localstorage-file|redirect-warnings|diagnostic-dir|max-http-header-size|(experimental-)?test-(name-pattern|skip-pattern|reporter|reporter-destination|timeout|concurrency|shard|isolation))$/;

/** Flags that are honoured, that ask for what is so here anyway, or that only tune the engine. */
const KNOWN =
  /^(print|check|version|help|test|test-(only|force-exit|update-snapshots)|(no-)?(experimental-.+|warnings|(pending-|throw-)?deprecation|trace-.+|enable-source-maps|strip-types|require-module|webstorage|addons|global-search-paths|network-family-autoselection|node-snapshot|async-context-frame|force-async-hooks-checks|lazy|opt)|max-(old|semi)-space-size|stack-(trace-limit|size)|inspect|watch(-preserve-output)?|expose-gc|harmony.*|preserve-symlinks(-main)?|openssl-legacy-provider|use-(system|openssl|bundled)-ca|(es-module-)?specifier-resolution)$/;

const UNSUPPORTED =
  /^(inspect-(brk|wait)|interactive|prof|cpu-prof|heap-prof|permission|expose-internals|experimental-permission|test-coverage-(lines|branches|functions))/;

const HELP = `Usage: node [options] [ script.js | -e "code" | - ] [arguments]

  -e, --eval CODE       -p, --print           -c, --check         -v, --version
  -r, --require MODULE  --import MODULE       -C, --conditions C  --input-type=module
  --env-file FILE       --no-warnings         --unhandled-rejections=MODE
  --loader MODULE       --enable-source-maps  --watch             --watch-path PATH
  --test [paths]        --test-only           --test-force-exit   --test-timeout MS
  --test-name-pattern P --test-skip-pattern P --test-shard I/N    --test-concurrency N
  --test-reporter spec|tap|dot|junit          --test-reporter-destination FILE
`;

export function parseNodeArguments(given: string[], env: Record<string, string>): NodeOptions {
  const inherited = (env.NODE_OPTIONS ?? '').match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
  const args = [...inherited.map((word) => word.replaceAll('"', '')), ...given];
  const flags: NodeOptions['flags'] = {};
  const refuse = (text: string): NodeOptions => {
    return { run: { kind: 'answer', text: `node: ${text}\n`, code: 9 }, args: [], execArgv: [], flags };
  };

  while (args[0]?.startsWith('-') && args[0] !== '-' && args[0] !== '--') {
    const word = args.shift() as string;
    const [, long = '', inline] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const name = SHORT[word] ?? long.replaceAll('_', '-');
    const takesValue = WITH_VALUE.test(name);
    const value = inline ?? (takesValue ? args.shift() : '');
    if (value === undefined) return refuse(`${word} requires an argument`);
    if (UNSUPPORTED.test(name)) return refuse(`--${name} is not available in the embedded runtime.`);
    if (!takesValue && !KNOWN.test(name)) return refuse(`bad option: ${word}`);
    (flags[name] ??= []).push(value);
    if (name === 'print' && args[0] !== undefined && !args[0].startsWith('-')) args.unshift('--eval');
  }
  if (flags.test && flags.watch)
    return refuse('--test with --watch is not available in the embedded runtime.');
  const execArgv = given.slice(0, given.length - args.length);
  if (args[0] === '--') args.shift();
  return { run: runOf(flags, args), args, execArgv, flags };
}

/** Takes the script's name off `args`. */
function runOf(flags: NodeOptions['flags'], args: string[]): Run {
  const print = flags.print !== undefined;
  if (flags.version) return { kind: 'answer', text: `v${NODE_VERSION}\n`, code: 0 };
  if (flags.help) return { kind: 'answer', text: HELP, code: 0 };
  if (flags.test) return { kind: 'tests', paths: args.splice(0) };
  if (flags.eval) return { kind: 'eval', source: flags.eval.at(-1) ?? '', print };
  if (args[0] === undefined || args[0] === '-')
    return { kind: 'stdin', print, check: flags.check !== undefined };
  return { kind: flags.check ? 'check' : 'file', path: args.shift() as string };
}
