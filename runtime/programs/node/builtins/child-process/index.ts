import { named } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { ChildProcess } from './child.ts';
import { execFile } from './exec-file.ts';
import { asParent } from './parent.ts';
import { requestOf, type Options } from './request.ts';
import { execFileSync, spawnSync } from './sync.ts';

export function create(program: Program): object {
  const { process } = program;
  const parent = asParent(program);

  function withPromise(defaults: Options): Callback {
    const promised = (...args: unknown[]): object => {
      let child: ChildProcess | undefined;
      const promise = new Promise((resolve, reject) => {
        const callback: Callback = (error, stdout, stderr) =>
          error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
        child = execFile(parent, { ...requestOf(args, defaults), callback });
      });
      return Object.assign(promise, { child });
    };
    return Object.assign((...args: unknown[]) => execFile(parent, requestOf(args, defaults)), {
      [Symbol.for('nodejs.util.promisify.custom')]: promised,
    });
  }

  return {
    ...named({ ChildProcess }),
    spawn: (...args: unknown[]) => new ChildProcess(parent, requestOf(args)),
    exec: withPromise({ shell: true, encoding: 'utf8' }),
    execFile: withPromise({ encoding: 'utf8' }),
    spawnSync: (...args: unknown[]) => spawnSync(parent, requestOf(args)),
    execSync: (...args: unknown[]) => execFileSync(parent, requestOf(args, { shell: true })),
    execFileSync: (...args: unknown[]) => execFileSync(parent, requestOf(args)),
    fork(...given: unknown[]) {
      const { file, args, options } = requestOf(given);
      const execArgv = options.execArgv ?? (program.options.run.kind === 'eval' ? [] : process.execArgv);
      const each = typeof options.stdio === 'string' ? options.stdio : options.silent ? 'pipe' : 'inherit';
      const stdio = Array.isArray(options.stdio) ? options.stdio : [each, each, each, 'ipc'];
      return new ChildProcess(parent, {
        file: 'node',
        args: [...execArgv, file, ...args],
        options: { ...options, stdio, shell: false },
      });
    },
  };
}
