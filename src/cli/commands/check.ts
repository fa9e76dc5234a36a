import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { counted } from '../../../common/words';
import type { FileChange } from '../../sandbox/sandbox';
import type { Proof } from '../../workshop/prove';
import type { Problem } from '../../workshop/run/problem';
import { drive } from '../drive';
import { nodeAt, readFolder } from '../folder/read-folder';
import { inert } from '../terminal';
import { parse, UsageError } from '../usage';

export async function check(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { lesson: { type: 'string', multiple: true, default: [] } });
  const [given, ...rest] = positionals;
  if (!given || rest.length > 0)
    throw new UsageError('check needs one course, as in: tabwright check my-course');
  const place = /^course\.md$/i.test(basename(given)) ? dirname(given) : given;
  const stats = statSync(place, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is no folder ${place}.`);
  const zip = !stats.isDirectory();

  const readFiles = (): FileChange[] =>
    zip
      ? [{ path: basename(place), node: nodeAt(dirname(place), basename(place), stats) ?? null }]
      : readFolder(realpathSync(place)).files;
  const print = (line: string): void => console.log(inert(line));
  const printProblem = ({ file = '', line, message }: Problem): void =>
    print(`${join(place, file)}${line ? `:${line}` : ''}: ${message}`);

  const proofs: Proof[] = [];
  const { exitCode, interrupted } = await drive({ kind: 'check', zip, lessons: values.lesson }, readFiles, {
    problems: (problems) => problems.forEach(printProblem),
    proved(folder, proof) {
      proofs.push(proof);
      const { problems, checks, tried } = proof;
      const detail = `${counted(checks, 'check')}, on ${tried.join(', ')}`;
      print(problems.length === 0 ? `ok    ${folder} (${detail})` : `FAIL  ${folder}`);
      problems.forEach(printProblem);
    },
  });
  const sound = proofs.filter(({ problems }) => problems.length === 0).length;
  if (proofs.length > 0 && !interrupted) print(`${sound} of ${proofs.length} lessons are sound.`);
  return exitCode;
}
