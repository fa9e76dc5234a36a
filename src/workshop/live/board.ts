import {
  sameLesson,
  type BoardSeat,
  type Checked,
  type LessonId,
  type LessonStatus,
} from '../../../common/live-class';

// The class as the instructor's board shows it.

export type Standing =
  | { is: 'passed'; sawSolution: boolean }
  | { is: 'failing'; check: string; since: number; others: number; tries: number }
  | { is: 'working' };

interface FailingCheck {
  name: string;
  learners: number;
  /** Of whoever has failed it longest. */
  since: number;
}

export interface LessonGroup extends LessonId {
  /** Those who are on it now: the longest stuck first, and those who have passed last. */
  here: BoardSeat[];
  /** Those who have passed it, wherever they are now. */
  passed: BoardSeat[];
  /** Among those who are here, the commonest first. */
  failing: FailingCheck[];
}

export const workOn = ({ status }: BoardSeat, id: LessonId): LessonStatus | undefined =>
  status.lessons.find((each) => sameLesson(each, id));

/** After a pass, a failing check is only an experiment. */
export const failingIn = ({ passed, checked }: LessonStatus): Checked['failing'] =>
  passed ? [] : (checked?.failing ?? []);

export function standingIn(work: LessonStatus | undefined): Standing {
  if (work?.passed) return { is: 'passed', sawSolution: work.sawSolution };
  const [longest, ...others] = work?.checked?.failing.toSorted((a, b) => a.since - b.since) ?? [];
  if (!longest) return { is: 'working' };
  const tries = work?.checked?.tries ?? 0;
  return { is: 'failing', check: longest.name, since: longest.since, others: others.length, tries };
}

/** One for each lesson that someone is on, and for `also`, in no set order. */
export function lessonGroups(learners: BoardSeat[], also: LessonId[] = []): LessonGroup[] {
  const places = [...also, ...learners.flatMap(({ status }) => status.at ?? [])];
  const lessons = new Map(places.map(({ course, lesson }) => [`${course}/${lesson}`, { course, lesson }]));
  return [...lessons.values()].map((id) => {
    const urgency = (seat: BoardSeat): number => {
      const standing = standingIn(workOn(seat, id));
      return standing.is === 'failing'
        ? standing.since
        : Number.MAX_SAFE_INTEGER - (standing.is === 'working' ? 1 : 0);
    };
    const here = learners
      .filter(({ status }) => sameLesson(status.at, id))
      .sort((a, b) => urgency(a) - urgency(b));
    const passed = learners.filter((seat) => workOn(seat, id)?.passed);
    return { ...id, here, passed, failing: failingAmong(here.flatMap((seat) => workOn(seat, id) ?? [])) };
  });
}

function failingAmong(work: LessonStatus[]): FailingCheck[] {
  const checks = new Map<string, FailingCheck>();
  for (const { name, since } of work.flatMap(failingIn)) {
    const known = checks.get(name) ?? { learners: 0, since };
    checks.set(name, { name, learners: known.learners + 1, since: Math.min(known.since, since) });
  }
  return [...checks.values()].sort((a, b) => b.learners - a.learners || a.since - b.since);
}

/** The second Ada to join is "Ada (2)". */
export function distinctNames(learners: BoardSeat[]): BoardSeat[] {
  const taken = new Set<string>();
  return learners.map((seat) => {
    let name = seat.name;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${seat.name} (${count})`;
    taken.add(name.toLowerCase());
    return { ...seat, name };
  });
}

/** As roughly as a glance needs it, and never split across lines. */
export function howLong(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return `${Math.max(0, Math.floor(ms / 1000))}\u00a0s`;
  if (minutes < 120) return `${minutes}\u00a0min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}\u00a0h` : `${Math.floor(minutes / 1440)}\u00a0days`;
}
