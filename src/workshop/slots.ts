import type { Pieces } from './guest/types';

/** A place in the harness that a lesson can fill, leave empty or hand to the learner. */
export type Slot = keyof Pieces;

/** In the order that a run meets them. `source` is the product's own code for it, under src/. */
export const SLOTS: Record<Slot, { does: string; source: string }> = {
  admit: { does: 'Chooses the files that enter the sandbox', source: 'harness/policy/secrets.ts' },
  attach: { does: 'Adds the files that a message names', source: 'tools/files/attachments.ts' },
  prompt: { does: 'Writes the system prompt', source: 'harness/prompt/sections.ts' },
  context: { does: 'Chooses what the model is sent of the log', source: 'harness/context/turns.ts' },
  compact: { does: 'Summarizes when the window fills', source: 'harness/context/compact.ts' },
  tools: { does: 'What the model can ask for', source: 'harness/tool.ts' },
  policy: { does: 'Allows, asks about or denies a call', source: 'harness/policy/modes.ts' },
  clamp: { does: 'Cuts a long result to size', source: 'harness/context/clamp.ts' },
  stop: { does: 'Ends a run early', source: 'harness/stop/stop.ts' },
  verify: { does: 'Judges a claim to be done', source: 'harness/verify/receipt.ts' },
  measure: { does: 'Computes figures from the log', source: 'harness/trace/totals.ts' },
  onEntry: { does: 'Hears of each entry in the log', source: 'worker/persist.ts' },
  afterChat: { does: 'Runs when the chat window has an answer', source: 'harness/agent.ts' },
  repair: { does: 'Mends a log that a crash cut short', source: 'harness/recover.ts' },
};

export const SLOT_NAMES = Object.keys(SLOTS) as Slot[];

/** The slots that `uses` can fill with the product's own piece. The rest have a fixed filling, or none. */
export const PRODUCT_SLOTS = [
  'admit',
  'attach',
  'prompt',
  'context',
  'compact',
  'policy',
  'clamp',
  'stop',
  'verify',
] as const satisfies Slot[];

/** The product's tools that a lesson can offer. */
export const TOOL_NAMES = [
  'read_file',
  'write_file',
  'edit_file',
  'bash',
  'run_tests',
  'search',
  'calculator',
  'note',
  'search_memory',
  'delegate',
  'fan_out',
  'browser',
] as const;
