const VITEST = /(^|\/)node_modules\/(\.bin\/vitest|vitest\/vitest\.mjs)$/;

/** The arguments of `node`, changed to start the stand-in if they would start Vitest where it has no threads. */
export function withStandIn(args: string[]): string[] {
  const script = args.findIndex((arg) => !arg.startsWith('-'));
  if (typeof SharedArrayBuffer !== 'undefined' || !VITEST.test(args[script] ?? '')) return args;
  return ['-e', "require('node:internal/stand-in').main()", '--', ...args.slice(script + 1)];
}
