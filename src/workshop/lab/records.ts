import * as z from 'zod';
import { StopReason } from '../../harness/log/entry';
import { Settings } from '../../harness/settings';
import { Proposal } from './proposal';

export const MAX_REPEATS = 20;

/** One side of a comparison: a model and a harness. */
export const Side = z.object({ name: z.string(), settings: Settings });
export type Side = z.infer<typeof Side>;

export const Setup = z.object({
  sides: z.tuple([Side, Side]),
  tasks: z.array(z.string()),
  repeats: z.int().min(1).max(MAX_REPEATS),
});
export type Setup = z.infer<typeof Setup>;

export const SideIndex = z.literal([0, 1]);
export type SideIndex = z.infer<typeof SideIndex>;

/** One run of one task, as judged and measured when it ended. */
export const Trial = z.object({
  task: z.string(),
  side: SideIndex,
  repeat: z.int(),
  session: z.string(),
  passed: z.boolean(),
  /** The judge's tests that failed, or why they could not run. */
  failures: z.array(z.string()),
  ending: StopReason,
  steps: z.number(),
  tokens: z.number(),
  /** No server counted some of the tokens. */
  estimated: z.boolean(),
  /** In US dollars. Absent where the price is unknown. */
  cost: z.number().optional(),
  ms: z.number(),
  /** Calls to a tool that does not exist, and the tokens of the steps that made nothing but those. */
  wastedCalls: z.number(),
  wastedTokens: z.number(),
});
export type Trial = z.infer<typeof Trial>;

const made = { id: z.string(), created: z.number() };

export const Comparison = Setup.extend({ ...made, kind: z.literal('comparison'), trials: z.array(Trial) });
export type Comparison = z.infer<typeof Comparison>;

/** One attempt of the harness to improve itself. Its parts are filled in from top to bottom. */
export const Round = z.object({
  ...made,
  kind: z.literal('round'),
  /** The side of the bench that it would change, and that side as it stood. */
  side: SideIndex,
  base: Side,
  practiceTasks: z.array(z.string()),
  heldOutTasks: z.array(z.string()),
  repeats: Setup.shape.repeats,
  /** What earlier rounds proposed for the same configuration. */
  tried: z.array(Proposal),

  practice: z.array(Trial),
  /** The session in which the model read the runs. */
  proposer: z.string().optional(),
  proposal: Proposal.optional(),
  /** Why there is no proposal to test. */
  refusal: z.string().optional(),
  /** Side 0 is without the change, and side 1 with it. */
  trials: z.array(Trial),
  answer: z.enum(['kept', 'declined']).optional(),
});
export type Round = z.infer<typeof Round>;

export const Experiment = z.discriminatedUnion('kind', [Comparison, Round]);
export type Experiment = z.infer<typeof Experiment>;

/** A stored record may call a scripted model's tokens counted, which they never are. */
export function isEstimated(trial: Trial, sides: Setup['sides']): boolean {
  return trial.estimated || sides[trial.side].settings.model?.kind !== 'endpoint';
}
