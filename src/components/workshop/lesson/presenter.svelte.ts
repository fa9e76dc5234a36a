import * as z from 'zod';
import { counted } from '../../../../common/words';
import { parseJson } from '../../../model/json';
import { loadProgress, Progress, saveProgress, type ProgressStore } from '../../../workshop/progress';
import { toast } from '../../kit/toast.svelte';
import { projector, size, SIZES } from '../../shell/appearance.svelte';
import { remembered } from '../../shell/remembered.svelte';

const Draft = z.object({ course: z.string(), lesson: z.string(), progress: Progress });
type Draft = z.infer<typeof Draft>;

/** The address being presented, so that a reload does not put the presenter's own answers on the screen. */
const address = remembered('presented', (stored) => stored ?? '', 'sessionStorage');
const slide = remembered('slide', (stored) => Number(stored) || 0, 'sessionStorage');
/** What has been done in each lesson of this presentation. */
const storedDrafts = remembered('drafts', (stored) => stored ?? '', 'sessionStorage');
const drafts = (): Draft[] => z.array(Draft).safeParse(parseJson(storedDrafts.value)).data ?? [];
const isOf =
  (course: string, lesson: string) =>
  (draft: Draft): boolean =>
    draft.course === course && draft.lesson === lesson;

const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
if (arrival?.type === 'reload' && address.value === location.hash) projector.on = true;
else end();

// Version 0.1 presented by changing the saved text size, and kept the user's own here.
const ownSize = remembered('presenting', (stored) => SIZES.find((name) => name === stored) ?? 'no');
if (ownSize.value !== 'no') [size.value, ownSize.value] = [ownSize.value, 'no'];

/** The part to start the next lesson at. Paging back starts at its last. */
let nextSlide: number | undefined;

export const presenter = {
  get on(): boolean {
    return projector.on;
  },
  get slide(): number {
    return slide.value;
  },
  set slide(index: number) {
    slide.value = index;
  },
  start(): void {
    projector.on = true;
  },
  stop(): void {
    if (projector.on) end();
  },
  /** Call it before going to another lesson, to arrive at its last part. */
  arriveAtEnd(): void {
    nextSlide = Infinity;
  },
  /** Call it as a lesson of so many parts comes on screen. */
  arrive(parts: number): void {
    const wanted = address.value === location.hash ? slide.value : (nextSlide ?? 0);
    [slide.value, address.value, nextSlide] = [Math.min(wanted, parts - 1), location.hash, undefined];
  },
  /** Holds a presented lesson's work apart from the presenter's own. */
  store: {
    load: (course, lesson) => drafts().find(isOf(course, lesson))?.progress ?? Progress.parse({}),
    save(course, lesson, change) {
      const draft = { course, lesson, progress: { ...this.load(course, lesson), ...change } };
      storedDrafts.value = JSON.stringify([
        ...drafts().filter((other) => !isOf(course, lesson)(other)),
        draft,
      ]);
      return true;
    },
  } satisfies ProgressStore,
};

function end(): void {
  offerToKeep(drafts().filter(({ progress }) => (progress.code ?? progress.passed) !== undefined));
  [projector.on, address.value, storedDrafts.value] = [false, '', ''];
}

function offerToKeep(written: Draft[]): void {
  if (written.length === 0) return;
  function keep(): void {
    const before = written.map((each) => ({ ...each, progress: loadProgress(each.course, each.lesson) }));
    putCode(
      written.map((each, at) => ({ ...each, progress: { ...before[at]?.progress, ...each.progress } })),
    );
    toast('It is now your code.', { action: { label: 'Undo', run: () => putCode(before) } });
  }
  toast(`What you wrote in ${counted(written.length, 'lesson')} while presenting was not saved.`, {
    tone: 'warn',
    action: { label: 'Keep it', run: keep },
  });
}

function putCode(lessons: Draft[]): void {
  for (const { course, lesson, progress } of lessons)
    saveProgress(course, lesson, { code: progress.code, passed: progress.passed });
  dispatchEvent(new StorageEvent('storage'));
}
