import type { Pieces } from './guest/types';

/** A place in the harness that a lesson can fill, leave empty or hand to the learner. */
export type Slot = keyof Pieces;

/**
 * In the order that a run meets them.
 * `takes` names the arguments before `host`, and `source` is the product's own code for it, under src/.
 */
export const SLOTS: Record<Slot, { takes: string[]; does: string; source: string }> = {
  admit: {
    takes: ['path'],
    does: 'Chooses which of the project’s files the agent gets',
    source: 'harness/policy/secrets.ts',
  },
  attach: {
    takes: ['message', 'files'],
    does: 'Adds the files that a message names',
    source: 'tools/files/attachments.ts',
  },
  prompt: {
    takes: ['facts'],
    does: 'Writes the instructions that open every request',
    source: 'harness/prompt/sections.ts',
  },
  context: {
    takes: ['history', 'space'],
    does: 'Chooses the messages that the model is sent',
    source: 'harness/context/turns.ts',
  },
  compact: {
    takes: ['history', 'pressure'],
    does: 'Summarizes a conversation that has grown too long',
    source: 'harness/context/compact.ts',
  },
  tools: {
    takes: ['input'],
    does: 'Lists the functions that the model can ask to run',
    source: 'harness/tool.ts',
  },
  policy: {
    takes: ['action'],
    does: 'Allows, denies or asks about each use of a tool',
    source: 'harness/policy/modes.ts',
  },
  clamp: {
    takes: ['output', 'limit'],
    does: 'Cuts a tool’s long output to size',
    source: 'harness/context/clamp.ts',
  },
  stop: { takes: ['history', 'spent'], does: 'Ends a run early', source: 'harness/stop/stop.ts' },
  verify: {
    takes: ['history'],
    does: 'Judges the model’s claim to be done',
    source: 'harness/verify/receipt.ts',
  },
  measure: { takes: ['history'], does: 'Computes figures from the log', source: 'harness/trace/totals.ts' },
  onEntry: { takes: ['entry'], does: 'Hears of each entry in the log', source: 'worker/persist.ts' },
  afterChat: {
    takes: ['history'],
    does: 'Runs when the chat window has an answer',
    source: 'harness/agent.ts',
  },
  repair: { takes: ['history'], does: 'Mends a log that a crash cut short', source: 'harness/recover.ts' },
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
