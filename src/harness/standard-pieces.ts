import type { Model } from '../model/model';
import type { CallModel } from './call-model';
import { clamp } from './context/clamp';
import { compactWhenFull } from './context/compact';
import { curatedContext } from './context/curated';
import { digestLongResults } from './context/digest';
import { fullContext } from './context/full';
import type { Log } from './log/log';
import { taskOf } from './log/tree';
import type { Pieces } from './pieces';
import type { Policy } from './policy/policy';
import type { Project } from './project/project';
import { computedPrompt } from './prompt/prompt';
import type { PromptFacts } from './prompt/sections';
import type { Settings } from './settings';
import { stopEarly } from './stop/stop';
import type { Tool } from './tool';
import { requireReceipt } from './verify/receipt';
import { testSetupOf } from './verify/test-setup';
import type { Workspace } from './workspace';

export interface PieceParts {
  role: PromptFacts['role'];
  log: Log;
  model: Model;
  callModel: CallModel;
  tools: Tool[];
  policy: Policy;
  workspace: Workspace;
  project(): Promise<Project>;
  settings(): Settings;
}

/** The product's own set of pieces, for one run. Any other set makes another agent out of the same loop. */
export function standardPieces(parts: PieceParts): Pieces {
  const { role, log, model, callModel, policy, workspace, project, settings } = parts;
  const { context, curatedBudget, compaction, verify } = settings();

  const pieces: Pieces = {
    prompt: computedPrompt(parts),
    context: fullContext(log.readBlob),
    compact: (history, pressure) =>
      compaction || pressure.force === 'manual'
        ? compactWhenFull(model, callModel, log.readBlob)(history, pressure)
        : undefined,
    policy,
    clamp: ({ text }, limit) => clamp(text, limit),
    stop: stopEarly(settings, callModel),
    // A subagent's changes are its parent's to answer for.
    verify:
      verify && role === 'agent'
        ? requireReceipt(async () => testSetupOf(log, workspace, await project()))
        : () => undefined,
  };
  if (context === 'full') return pieces;

  return {
    ...pieces,
    context: curatedContext(log.readBlob, curatedBudget),
    compact: () => undefined,
    clamp: digestLongResults(model, callModel, () => taskOf(log.history)?.text ?? ''),
  };
}
