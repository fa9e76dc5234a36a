import type { ModelChoice } from '../../harness/settings';
import type { PageCalls as SessionPageCalls } from '../../worker/protocol';
import type { Lesson } from '../course/course';
import type { Problem } from './problem';
import type { Recording } from './recording';
import type { Figures } from './shapes';

// What the page and the lessons' worker say to each other.

/** What the learner's file is called, in the editor and in messages. */
export const LEARNER_FILE = 'harness.ts';

export type LessonCode = Pick<Lesson, 'folder' | 'code' | 'writes' | 'uses' | 'tools'>;

export interface Order {
  lesson: LessonCode;
  /** The learner's. */
  code: string;
  /** Play the scene, on this model or else the scripted one. */
  run?: { model?: ModelChoice; testPrediction?: boolean };
  /** The checks always use the scripted model. */
  check?: boolean;
}

export interface Played {
  recording: Recording;
  figures: Figures;
  printed: string;
  /** Whether it went as the lesson's prediction says, where that was asked. */
  asPredicted?: boolean;
}

export interface CheckResult {
  name: string;
  /** 'broken': code threw, hung or returned the wrong thing, so nothing could be judged. */
  status: 'passed' | 'failed' | 'broken';
  expected?: string;
  happened?: string;
  /** The last scene that it played. */
  played?: Played;
}

export interface AttemptResult {
  played?: Played;
  checks: CheckResult[];
  /** In the learner's code, or in the lesson's. */
  problems: Problem[];
}

/** What one call of a piece got and gave, each part written as code. */
export type ExampleCall = Record<'input' | 'output', { label: string; code: string }[]>;

/** Every call of one piece or tool in the lesson's scene. */
export interface Example {
  name: string;
  calls: ExampleCall[];
  /** The index of the one to show first. */
  first: number;
}

/** What a learner can know of an exercise before they have run anything. */
export interface Briefing {
  examples: Example[];
  checks: string[];
}

export interface LessonCalls {
  attempt(order: Order): Promise<AttemptResult>;
  /** Plays the scene on the lesson's solution. That also starts all that the first attempt would wait for. */
  brief(lesson: LessonCode & Pick<Lesson, 'answers'>): Promise<Briefing>;
  stop(): void;
}

export interface PageCalls extends Pick<SessionPageCalls, 'connectionFor'> {
  /** Starts one more embedded runtime. The worker connects to it through the port. */
  bootSandbox(): Promise<MessagePort>;
  progress(recording: Recording): void;
}

export function hasPassed({ checks }: AttemptResult): boolean {
  return checks.length > 0 && checks.every(({ status }) => status === 'passed');
}
