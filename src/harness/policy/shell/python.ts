const MODULES = /^(pytest|unittest|coverage|pip|venv)$/;
/** Those of `uv run` that change neither what is installed nor what runs. */
const IDLE_OPTIONS = /^(-q|--(quiet|frozen|locked|no-sync))$/;

/**
 * A command that runs Python, in its shortest form: `uv run pytest`, `.venv/bin/pytest` and `python3 -m pytest` are all
 * `pytest`. Undefined for any other command.
 */
export function pythonCommandOf(words: string[]): string[] | undefined {
  const [given = '', ...args] = words;
  const program = given
    .replace(/^(\.\/|\/workspace\/)?\.?v?env\/bin\/|^\/usr\/bin\//, '')
    .replace(/^(python|pip)3(\.\d+)?$/, '$1');
  if (/^(uv|poetry)$/.test(program)) {
    const start = args.findIndex((arg, index) => index > 0 && !IDLE_OPTIONS.test(arg));
    return (args[0] === 'run' && pythonCommandOf(args.slice(start))) || [program, ...args];
  }
  if (program === 'python' && args[0] === '-m' && MODULES.test(args[1] ?? '')) return args.slice(1);
  return /^(python|pytest|coverage|pip)$/.test(program) ? [program, ...args] : undefined;
}
