import type { Tool } from '../../../shell/call.ts';
import { orMissing, type Visit, walk } from '../../../shell/files.ts';
import { Expression, type Found } from './find-expression.ts';

export const find: Tool = async (call) => {
  const words = call.args.slice(/^-[LHP]$/.test(call.args[0] ?? '') ? 1 : 0);
  const starts = words.splice(0, words.findIndex((word) => /^(-.+|[(!])$/.test(word)) >>> 0);
  const expression = new Expression(call, words);
  for (const start of starts.length > 0 ? starts : ['.']) {
    async function consider(visit: Visit): Promise<Found> {
      const found = { ...visit, start };
      await call.yieldToEventLoop();
      if (visit.depth >= expression.minDepth && !expression.quit) await expression.test(found);
      return found;
    }
    await call.attempt(`‘${start}’`, () =>
      walk(call.fs, call.cwd, start, {
        follow: call.args[0] === '-L' ? 'all' : call.args[0] === '-H' ? 'start' : undefined,
        async enter(visit) {
          const pruned = !expression.contentsFirst && (await consider(visit)).pruned;
          if (pruned || expression.quit || visit.depth >= expression.maxDepth) return 'skip';
          if (visit.kind !== 'folder' || (await orMissing(call.fs.lstat(visit.path)))) return undefined;
          await call.complain(`‘${visit.shown}’: No such file or directory`);
          return 'skip';
        },
        async leave(visit) {
          if (expression.contentsFirst) await consider(visit);
        },
      }),
    );
  }
  for (const { command, paths } of expression.batches) {
    if (paths.length > 0 && (await call.spawn(command.concat(paths))) !== 0) call.status = 1;
  }
};
