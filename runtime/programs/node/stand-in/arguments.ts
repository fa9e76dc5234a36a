const RUNNER =
  /(?:^|\/)node_modules\/(?:\.bin\/(jest|vitest)|(jest)(?:-cli)?\/bin\/jest(?:\.js)?|(vitest)\/vitest\.mjs)$/;

/** The arguments of `node`, changed to start the stand-in if they would start a runner that lacks its threads. */
export function withStandIn(args: string[]): string[] {
  if (typeof SharedArrayBuffer !== 'undefined') return args;
  const script = args.findIndex((arg) => !arg.startsWith('-'));
  const runner = RUNNER.exec(args[script] ?? '')
    ?.slice(1)
    .join('');
  return runner
    ? ['-e', "require('node:internal/stand-in').main()", '--', runner, ...args.slice(script + 1)]
    : args;
}
