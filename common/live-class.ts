import * as z from 'zod';

// What a live class's browsers and `tabwright serve` say to each other, under /class/.
//
// Each message states how things stand, not what changed. So one that is lost, late or sent twice does no
// lasting harm, and a dropped connection or a restart needs no code of its own: the next message mends it.

export const MAX_LEARNERS = 200;
export const MAX_NAME = 60;
export const MAX_CLASS_REQUEST = 256 * 2 ** 10;
export const MAX_SHARED_CODE = 20_000;
export const MAX_LESSONS = 300;
export const MAX_FAILING = 20;
/** Of a title, a check's name or a learner's note. */
export const MAX_LINE = 300;
/** Of a question, an option, or what a failed check says. */
export const MAX_PARAGRAPH = 2000;
const MAX_OPTIONS = 26;

const Id = z.string().regex(/^[\w-]{1,64}$/);
const Time = z.number().min(0).max(8e15);
const Count = z.int().min(0).max(1e6);
const Line = z.string().max(MAX_LINE);
const Paragraph = z.string().max(MAX_PARAGRAPH);
const Code = z.string().max(MAX_SHARED_CODE);
const Option = z
  .int()
  .min(0)
  .max(MAX_OPTIONS - 1);

export const LessonId = z.object({ course: z.string().regex(/^[\w-]{1,300}$/), lesson: Line });
export type LessonId = z.infer<typeof LessonId>;

export const sameLesson = (a: LessonId | undefined, b: LessonId | undefined): boolean =>
  a !== undefined && a.course === b?.course && a.lesson === b.lesson;

export const Joining = z.object({
  name: z
    .string()
    .trim()
    .max(MAX_NAME)
    .regex(/[\p{L}\p{N}\p{S}]/u),
  /** The id in this browser's progress files, so that the class table has one row for both. */
  learnerId: Id,
  /** A secret of the browser's choosing. Joining again with it gives the same seat. */
  nonce: Id.min(20),
});
export type Joining = z.infer<typeof Joining>;

/** The last run of a lesson's checks. */
export const Checked = z.object({
  total: Count,
  tries: Count,
  /** Each with the time since which it has failed in every run. */
  failing: z.array(z.object({ name: Line, since: Time })).max(MAX_FAILING),
  passing: Count,
});
export type Checked = z.infer<typeof Checked>;

export const LessonStatus = LessonId.extend({
  passed: z.boolean(),
  hints: Count,
  sawSolution: z.boolean(),
  checked: Checked.optional(),
  /** The code that passed, from a learner who chose to hand it in. */
  handedIn: Code.optional(),
});
export type LessonStatus = z.infer<typeof LessonStatus>;

export const HelpRequest = LessonId.extend({
  id: Id,
  since: Time,
  note: Line,
  code: Code,
  /** What the failed checks said. */
  details: z.array(Paragraph).max(MAX_FAILING),
});
export type HelpRequest = z.infer<typeof HelpRequest>;

/** All that a learner shows the instructor. */
export const Status = z.object({
  at: LessonId.extend({ since: Time }).optional(),
  lessons: z.array(LessonStatus).max(MAX_LESSONS),
  help: HelpRequest.optional(),
});
export type Status = z.infer<typeof Status>;

/** A learner sends one every few seconds. */
export const Sync = z.object({
  /** Left out once the server has this version. `now` is the learner's clock, which may be far off. */
  update: z.object({ version: Id, now: Time, status: Status }).optional(),
  vote: z.object({ poll: Id, option: Option }).optional(),
});
export type Sync = z.infer<typeof Sync>;

export const Question = LessonId.extend({
  question: Paragraph,
  options: z.array(Paragraph).min(2).max(MAX_OPTIONS),
  /** Given once the run has shown it, which ends the voting. */
  answer: Option.optional(),
});
export type Question = z.infer<typeof Question>;

export const Poll = Question.extend({ id: Id });
export type Poll = z.infer<typeof Poll>;

export const Invitation = LessonId.extend({ title: Line });
export type Invitation = z.infer<typeof Invitation>;
export const SentInvitation = Invitation.extend({ id: Id, time: Time });

/** The answer to a `Sync`. It holds nothing about anyone else. */
export const News = z.object({
  version: Id.optional(),
  /** The request for help that the instructor has dealt with. */
  helped: Id.optional(),
  poll: Poll.optional(),
  /** The vote that counts in that poll. */
  voted: Option.optional(),
  invitation: SentInvitation.optional(),
});
export type News = z.infer<typeof News>;

export const Tally = z.object({ counts: z.array(Count), connected: Count });
export type Tally = z.infer<typeof Tally>;

/** Its times are by the server's clock. */
export const Seat = z.object({
  id: Id,
  name: Joining.shape.name,
  learnerId: Id,
  lastSeen: Time,
  status: Status,
});
export type Seat = z.infer<typeof Seat>;

export const Board = z.object({
  now: Time,
  /** Where learners join. There is one for each network that the machine is on. */
  links: z.array(z.string()),
  /** In the order in which they joined. */
  learners: z.array(Seat.extend({ connected: z.boolean() })),
  invitation: SentInvitation.optional(),
});
export type Board = z.infer<typeof Board>;
export type BoardSeat = Board['learners'][number];

export const Joined = z.object({ token: Id });
export const Done = z.object({});
