import { messageOf } from '../../../../common/errors.ts';
import { encode } from '../../../kernel/bytes.ts';
import { path } from '../builtins/path.ts';
import { Resolver } from '../modules/resolve.ts';
import type { Program } from '../program.ts';

interface Options {
  conditionNames?: string[];
  extensions?: string[];
  /** Folders, and names of folders to look for above the file that asks. */
  modules?: string | string[];
}

type Answer = { path: string } | { error: string };

const NOTICE =
  "Jest's native resolver needs threads, which this page lacks, so the runtime's own stands in for it.\n";

const ancestors = (folder: string): string[] =>
  folder === '/' ? [folder] : [folder, ...ancestors(path.dirname(folder))];

/** As much of `unrs-resolver` as Jest 30 uses. With it the real Jest runs where there are no threads. */
export function jestResolver(program: Program): object {
  const { kernel, process } = program;
  let resolver = new Resolver(program, []);
  if (!process.env.JEST_WORKER_ID) kernel.output('stderr', encode(NOTICE));

  class ResolverFactory {
    readonly #options: Options;

    constructor(options: Options) {
      this.#options = options;
    }

    cloneWithOptions(options: Options): ResolverFactory {
      return new ResolverFactory(options);
    }

    clearCache(): void {
      resolver = new Resolver(program, []);
    }

    sync(folder: string, specifier: string): Answer {
      const {
        conditionNames: conditions,
        extensions = ['.js', '.json'],
        modules = 'node_modules',
      } = this.#options;
      const folders = [modules]
        .flat()
        .flatMap((name) =>
          path.isAbsolute(name) ? name : ancestors(folder).map((above) => path.join(above, name)),
        );
      try {
        const parent = path.join(folder, '_');
        const found = resolver.resolve({
          specifier,
          parent,
          kind: 'require',
          conditions,
          extensions,
          folders,
        });
        return found ? { path: found } : { error: `Cannot find module '${specifier}'` };
      } catch (error) {
        return { error: messageOf(error) };
      }
    }

    async async(folder: string, specifier: string): Promise<Answer> {
      return this.sync(folder, specifier);
    }
  }
  return { ResolverFactory };
}
