import * as z from 'zod';
import { browserStorage } from '../../common/web-storage';
import { randomId } from '../../common/id';
import { parseJson } from '../model/json';

const MAX_CODE = 200_000;
const Code = z.string().max(MAX_CODE);

/** A learner's work on one lesson. */
export const Progress = z.object({
  /** Absent while it is still the starter. */
  code: Code.optional(),
  /** The newest code that passed every check. */
  passed: Code.optional(),
  /** The index of the option that they chose. */
  predicted: z.int().min(0).optional(),
  /** Whether they have run the starter to test their prediction. */
  tested: z.boolean().default(false),
  hints: z.int().min(0).default(0),
  sawSolution: z.boolean().default(false),
});
export type Progress = z.infer<typeof Progress>;

const Learner = z.object({ id: z.string(), name: z.string().trim().max(200) });

export const ProgressFile = z.object({
  format: z.literal('tabwright-progress'),
  version: z.literal(1),
  learner: Learner,
  exported: z.iso.datetime({ offset: true }),
  lessons: z.array(Progress.extend({ course: z.string().regex(/^[\w-]+$/), lesson: z.string() })).max(2_000),
});
export type ProgressFile = z.infer<typeof ProgressFile>;

const LESSON_KEY = 'tabwright.lesson.1.';
const LEARNER_KEY = 'tabwright.learner';

export function loadProgress(course: string, lesson: string): Progress {
  return (
    Progress.safeParse(browserStorage.get(`${LESSON_KEY}${course}/${lesson}`)).data ?? Progress.parse({})
  );
}

/** Changes only these fields, as another tab may have changed the rest. False if it will not outlast the page. */
export function saveProgress(course: string, lesson: string, change: Partial<Progress>): boolean {
  const progress = Progress.safeParse({ ...loadProgress(course, lesson), ...change });
  return progress.success && browserStorage.set(`${LESSON_KEY}${course}/${lesson}`, progress.data);
}

/** Where work on lessons is kept. */
export interface ProgressStore {
  load: typeof loadProgress;
  save: typeof saveProgress;
}

export function learner(): z.infer<typeof Learner> {
  return Learner.safeParse(browserStorage.get(LEARNER_KEY)).data ?? { id: randomId(), name: '' };
}

export function nameLearner(name: string): z.infer<typeof Learner> {
  const named = { ...learner(), name };
  browserStorage.set(LEARNER_KEY, named);
  return named;
}

export function allProgress(): ProgressFile['lessons'] {
  return browserStorage.keys(LESSON_KEY).map((key) => {
    const [, course = '', lesson = ''] = /^([^/]*)\/(.*)$/s.exec(key.slice(LESSON_KEY.length)) ?? [];
    return { course, lesson, ...loadProgress(course, lesson) };
  });
}

export function exportProgress(name: string): ProgressFile {
  return {
    format: 'tabwright-progress',
    version: 1,
    learner: nameLearner(name),
    exported: new Date().toISOString(),
    lessons: allProgress(),
  };
}

/**
 * Adds a file's work to this browser's, and loses none of either's passes, hints or predictions. Where both
 * have code, this browser's stays in the editor: `kept` counts those lessons, and `passes` the passes they gained.
 */
export function restoreProgress(file: ProgressFile): { restored: number; kept: number; passes: number } {
  if (!learner().name) browserStorage.set(LEARNER_KEY, file.learner);
  const counts = { restored: 0, kept: 0, passes: 0 };
  for (const { course, lesson, ...theirs } of file.lessons) {
    const ours = loadProgress(course, lesson);
    const guess = ours.tested || theirs.predicted === undefined ? ours : theirs;
    // Seeing the solution after a pass does not count against that pass.
    const passer = [ours, theirs].find(({ passed }) => passed !== undefined);
    saveProgress(course, lesson, {
      code: ours.code ?? theirs.code,
      passed: passer?.passed,
      predicted: guess.predicted,
      tested: guess.tested,
      hints: Math.max(ours.hints, theirs.hints),
      sawSolution: passer?.sawSolution ?? (ours.sawSolution || theirs.sawSolution),
    });
    counts[ours.code === undefined ? 'restored' : 'kept']++;
    if (ours.code !== undefined && passer === theirs) counts.passes++;
  }
  return counts;
}

export function readProgressFile(name: string, text: string): ProgressFile {
  const json = parseJson(text);
  const head = z.object({ format: ProgressFile.shape.format, version: z.number() }).safeParse(json);
  if (!head.success) {
    const what = text.includes('tabwright-progress') ? 'is damaged or cut short' : 'is not a progress file';
    throw new Error(`${name} ${what}. Export one with “Export progress” on the workshop's page.`);
  }
  if (head.data.version > 1)
    throw new Error(`${name} comes from a newer version of Tabwright. Update this one.`);
  const file = ProgressFile.safeParse(json);
  if (file.success) return file.data;
  throw new Error(`${name} is damaged at ${file.error.issues[0]?.path.join('.')}. Export it again.`);
}
