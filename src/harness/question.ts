import type { Action, Decision } from './policy/policy';

export interface ApprovalQuestion {
  kind: 'approval';
  callId: string;
  action: Action;
  decision: Decision;
  /** It was asked before, and the file changed while the question was open. */
  again?: boolean;
  /** The task of the subagent that is asking. */
  subagent?: string;
}

export interface ApprovalAnswer {
  answer: 'once' | 'session' | 'deny';
  /** With a denial: what the user wants the model to hear. */
  words?: string;
}

export interface PlanQuestion {
  kind: 'plan';
  steps: string[];
}

export interface PlanAnswer {
  /** The steps to run, as the user left them. None rejects the plan. */
  steps: string[];
}

/** Whoever answers for the user: the page, a terminal, a test. An abort withdraws the question. */
export interface User {
  approve(question: ApprovalQuestion, signal: AbortSignal): Promise<ApprovalAnswer>;
  reviewPlan(question: PlanQuestion, signal: AbortSignal): Promise<PlanAnswer>;
}
