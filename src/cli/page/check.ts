import type { CheckJob, JobResult, Routes } from '../protocol';
import type { FileChange } from '../../sandbox/sandbox';
import { fromPaths } from '../../projects/source';
import { CourseError, readWhole, type ReadFile } from '../../workshop/course/course';
import { inFolder, inZip } from '../../workshop/course/places';
import { prove } from '../../workshop/prove';
import { startRunner } from '../../workshop/run/runner';
import { ask } from './host';
import { receiveFiles } from './receive';

export async function check(job: CheckJob, routes: Routes): Promise<JobResult> {
  const course = await readWhole(await readerOf(await receiveFiles(routes), job)).catch(async (error) => {
    if (!(error instanceof CourseError)) throw error;
    await ask('problems', error.problems);
  });
  if (!course) return { exitCode: 1 };

  const wanted = job.lessons.map((folder) => folder.replace(/[\\/]$/, ''));
  const folders = course.lessons.map(({ folder }) => folder);
  const unknown = wanted.find((folder) => !folders.includes(folder));
  if (unknown)
    return { error: `The course has no lesson ${unknown}. It has ${folders.join(', ')}.`, usage: true };

  const runner = startRunner();
  let exitCode = 0;
  for (const lesson of course.lessons) {
    if (wanted.length > 0 && !wanted.includes(lesson.folder)) continue;
    const proof = await prove(runner, lesson);
    if (proof.problems.length > 0) exitCode = 1;
    await ask('proved', lesson.folder, proof);
  }
  return { exitCode };
}

function readerOf(changes: FileChange[], { zip }: CheckJob): Promise<ReadFile> {
  const files = changes.flatMap(({ path, node }) =>
    node?.kind === 'file' ? [{ path, bytes: node.bytes }] : [],
  );
  const [first] = files;
  if (zip && first) return inZip(new File([first.bytes as BlobPart], first.path));
  const items = files.map(({ path, bytes }) => ({
    path,
    opened: { size: bytes.length, read: async () => bytes },
  }));
  return inFolder(fromPaths('course', items));
}
