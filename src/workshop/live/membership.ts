import * as z from 'zod';
import { bytesOf } from '../../../common/encodings';
import {
  Checked,
  HelpRequest,
  LessonId,
  MAX_CLASS_REQUEST,
  MAX_FAILING,
  MAX_LESSONS,
  MAX_LINE,
  MAX_PARAGRAPH,
  MAX_SHARED_CODE,
  sameLesson,
  Status,
  Sync,
  type LessonStatus,
} from '../../../common/live-class';
import { gradeOf } from '../class-table';
import type { ProgressFile } from '../progress';
import type { AttemptResult } from '../run/outcome';

/** A browser's place in a class. All of its tabs share it, so they all tell the class the same. */
export const Membership = z.object({
  token: z.string(),
  name: z.string(),
  /** Whether they chose to hand in the code that passes. */
  handsIn: z.boolean(),
  /** They have left, and the server has yet to hear of it. */
  left: z.boolean().optional(),
  at: Status.shape.at,
  checks: z.array(LessonId.extend({ checked: Checked, details: HelpRequest.shape.details })).default([]),
  help: HelpRequest.omit({ code: true, details: true }).optional(),
  vote: Sync.shape.vote,
  /** The ids of the newest polls and invitations that they have put away. */
  dismissed: z.array(z.string()).default([]),
});
export type Membership = z.infer<typeof Membership>;

const DOES_NOT_RUN = 'The code does not run';

/** Leaves room in a request for all else. */
const MAX_HANDED_IN_BYTES = MAX_CLASS_REQUEST / 2;

/** By `length`, as the schemas count. */
export const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** Takes in a run of the checks. A check that failed last time too keeps the time at which it began to. */
export function withCheck(
  { checks }: Membership,
  id: LessonId,
  outcome: AttemptResult,
): Membership['checks'] {
  const before = checks.find((each) => sameLesson(each, id))?.checked;
  const failed = outcome.checks.filter(({ status }) => status !== 'passed');
  const runs = outcome.checks.some(({ status }) => status !== 'broken');
  // A typo along the way must not make someone who has long been stuck look as if they had just begun.
  const earliest = Math.min(Date.now(), ...(before?.failing.map(({ since }) => since) ?? []));
  const afterTypo = before?.failing[0]?.name === DOES_NOT_RUN;
  const failing = (runs ? failed.map(({ name }) => clipped(name, MAX_LINE)) : [DOES_NOT_RUN])
    .slice(0, MAX_FAILING)
    .map((name) => ({
      name,
      since:
        before?.failing.find((each) => each.name === name)?.since ??
        (!runs || afterTypo ? earliest : Date.now()),
    }));
  const total = outcome.checks.length;
  const checked = { total, passing: total - failed.length, tries: (before?.tries ?? 0) + 1, failing };
  const said = runs ? gradeOf(outcome).details : outcome.problems.map(({ message }) => message);
  const details = said.slice(0, MAX_FAILING).map((detail) => clipped(detail, MAX_PARAGRAPH));
  return [...checks.filter((each) => !sameLesson(each, id)), { ...id, checked, details }];
}

/** All that leaves the learner's browser. Code is in it only with a request for help, or if it is handed in. */
export function statusOf(
  { at, checks, help, handsIn }: Membership,
  progress: ProgressFile['lessons'],
): Status {
  const checkOf = (id: LessonId): Membership['checks'][number] | undefined =>
    checks.find((each) => sameLesson(each, id));
  // Checking the starter as it is stores no progress.
  const onlyChecked = checks
    .filter((id) => !progress.some((work) => sameLesson(work, id)))
    .map(({ course, lesson }) => ({ course, lesson, passed: undefined, hints: 0, sawSolution: false }));

  let room = MAX_HANDED_IN_BYTES;
  const fits = (code: string): boolean =>
    code.length <= MAX_SHARED_CODE && (room -= bytesOf(JSON.stringify(code)).length) >= 0;
  const lessons = [...progress, ...onlyChecked]
    .filter((work) => LessonId.safeParse(work).success)
    .slice(0, MAX_LESSONS)
    .map(({ course, lesson, passed, hints, sawSolution }): LessonStatus => ({
      course,
      lesson,
      passed: passed !== undefined,
      hints,
      sawSolution,
      checked: checkOf({ course, lesson })?.checked,
      handedIn: handsIn && passed !== undefined && fits(passed) ? passed : undefined,
    }));

  const code = progress.find((work) => sameLesson(work, help))?.code ?? '';
  return {
    at,
    lessons,
    help: help && { ...help, code: clipped(code, MAX_SHARED_CODE), details: checkOf(help)?.details ?? [] },
  };
}
