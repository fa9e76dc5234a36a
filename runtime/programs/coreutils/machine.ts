import type { Tool } from '../../shell/call.ts';
import { parseOptions } from '../../shell/options.ts';

function says(text: string): Tool {
  return async (call) => {
    parseOptions(call.args, '');
    await call.print(text);
  };
}

export const MACHINE_TOOLS: Record<string, Tool> = {
  whoami: says('user\n'),
  hostname: says('sandbox\n'),
  nproc: says('1\n'),
  clear: says('\x1b[H\x1b[2J\x1b[3J'),
  sync: says(''),
  async id(call) {
    const options = parseOptions(call.args, 'u g n');
    await call.printLines([
      options.has('n')
        ? 'user'
        : options.has('u', 'g')
          ? '1000'
          : 'uid=1000(user) gid=1000(user) groups=1000(user)',
    ]);
  },
  async uname(call) {
    const options = parseOptions(call.args, 'a|all s n r m');
    const facts = Object.entries({ s: 'Linux', n: 'sandbox', r: 'tabwright', m: 'wasm32' });
    await call.printLines([
      facts.flatMap(([key, fact]) => (options.has('a', key) ? fact : [])).join(' ') || 'Linux',
    ]);
  },
  async printenv(call) {
    if (call.args.length === 0)
      return call.printLines(Object.entries(call.env).map(([name, value]) => `${name}=${value}`));
    const values = parseOptions(call.args, '').operands.flatMap((name) => call.env[name] ?? []);
    await call.printLines(values);
    call.status = values.length < call.args.length ? 1 : 0;
  },
  async which(call) {
    for (const name of parseOptions(call.args, 'a').operands) {
      const path = await call.system.locate(name, call);
      if (path === undefined) call.status = 1;
      else await call.printLines([path]);
    }
  },
};
