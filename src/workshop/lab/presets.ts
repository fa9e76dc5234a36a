import { DEFAULT_SETTINGS, type ModelChoice, type Settings } from '../../harness/settings';
import type { Setup, Side } from './records';

export const SCRIPTED: ModelChoice = { kind: 'scripted', script: 'lab' };

const EDITING = '- To change part of a file, use edit_file.';

/** The computed section as it was copied long ago, when there still was a grep_files. */
export const STALE_TOOLS = `- grep_files: Find text in the project. Start every task with it.
${EDITING}
- After your last change to code, call run_tests.`;

export interface Preset {
  title: string;
  question: string;
  sides: Setup['sides'];
}

function side(name: string, change: Partial<Settings> = {}): Side {
  return { name, settings: { ...DEFAULT_SETTINGS, model: SCRIPTED, maxSteps: 20, ...change } };
}

export const PRESETS: [Preset, ...Preset[]] = [
  {
    title: 'The stale prompt',
    question: 'A hand-written prompt still describes grep_files, which was removed. What does that cost?',
    sides: [side('Hand-written prompt', { handWrittenTools: STALE_TOOLS }), side('Computed prompt')],
  },
  {
    title: 'Receipts',
    question: 'Neither prompt mentions tests. What changes when the harness demands a passing run?',
    sides: [
      side('Taken on trust', { handWrittenTools: EDITING, verify: false }),
      side('Receipt required', { handWrittenTools: EDITING }),
    ],
  },
  {
    title: 'One instruction',
    question: 'Is one more sentence in the prompt worth its tokens?',
    sides: [
      side('No instructions'),
      side('Told to read first', { instructions: 'Read README.md before you change any code.' }),
    ],
  },
  {
    title: 'Two models',
    question: 'The harness is the same on both sides. Choose a model for each.',
    sides: [side('First model'), side('Second model')],
  },
];
