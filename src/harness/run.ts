import type { Model } from '../model/model';
import type { SandboxHost } from '../sandbox/sandbox';
import type { CallModel } from './call-model';
import type { Log } from './log/log';
import type { Meter } from './meter';
import type { Pieces } from './pieces';
import type { Rule } from './policy/rule';
import type { User } from './question';
import type { SubagentReport, SubagentRequest, Tool } from './tool';
import type { Workspace } from './workspace';

export interface Subagent extends Pick<SubagentRequest, 'task' | 'access'> {
  id: string;
  /** 1 for one that the main agent started. */
  depth: number;
}

/** All that one run of the loop works with. */
export interface Run {
  log: Log;
  model: Model;
  callModel: CallModel;
  tools: Tool[];
  pieces: Pieces;
  workspace: Workspace;
  user: User;
  meter: Meter;
  signal: AbortSignal;
  parallelReads: boolean;
  /** Appends what the user did meanwhile, in messages and in files, and says whether they wrote. */
  catchUp(): Promise<boolean>;
  /** The user allowed something for the rest of the session. */
  grant(rules: Rule[]): void;
  onOutput(callId: string, text: string): void;
  /** Absent for the agent that the user talks to. */
  subagent?: Subagent;
  startSubagent?(request: SubagentRequest): Promise<SubagentReport>;
  /** The policy's second look at each command, as the shell starts it. */
  mayStart?: SandboxHost['mayStart'];
  denyRules?(): SandboxHost['denyRules'];
}
