// What `import … from 'tabwright'` gives. Each name here is a promise to every later release.

export * as z from 'zod';

export { createAgent } from '../harness/agent';
export type {
  Agent,
  AgentEvent,
  AgentOptions,
  RunResult,
  /** The first release's name for it. */
  RunResult as Outcome,
} from '../harness/agent-types';
export type { UserMessage } from '../harness/steering';

export { Log } from '../harness/log/log';
export { Entry, type Draft, type EntryOf, type History } from '../harness/log/entry';
export { allOf, lastOf, since } from '../harness/log/tree';
export { bodyOf } from '../harness/log/wire-delta';
export { runLoop } from '../harness/loop';
export type { Pieces, Section, Spent } from '../harness/pieces';
export type { Action, Decision, Policy } from '../harness/policy/policy';
export type { User } from '../harness/question';
export type { Run } from '../harness/run';
export { Settings } from '../harness/settings';
export { defineTool, type Tool, type ToolContext, type ToolOutput } from '../harness/tool';

export { codingTools } from './coding-tools';

export { openAiModel } from './open-ai-model';
export { ModelError, type Message, type Model } from '../model/model';
export { scriptedModel, type Script } from '../model/scripted';

export type { Sandbox } from '../sandbox/sandbox';
