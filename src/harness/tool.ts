import * as z from 'zod';
import type { JsonObject, ModelInfo, ToolSchema } from '../model/model';
import type { Sandbox, SandboxHost } from '../sandbox/sandbox';
import type { Details } from './log/entry';
import type { Log } from './log/log';
import type { Action } from './policy/policy';
import type { Workspace } from './workspace';

export interface ToolContext {
  callId: string;
  sandbox: Sandbox;
  workspace: Workspace;
  log: Log;
  signal: AbortSignal;
  /** How many characters of a result the model will be sent. A tool that pages can stop there. */
  limit: number;
  /** Shows output while the tool is still running. */
  onOutput(text: string): void;
  /** Puts a further action through the policy and the user. Answers with the reason, if it is refused. */
  authorize(action: Action): Promise<string | undefined>;
  /** Whether the policy would allow this without asking. Nobody is asked, and nothing is logged. */
  allows(action: Action): Promise<boolean>;
  /** For `sandbox.spawn`: it holds each command of a line, and each child process, to the deny rules. */
  mayStart?: SandboxHost['mayStart'];
  /** For `sandbox.spawn` too: the same rules, to be kept at the files. */
  denyRules?: SandboxHost['denyRules'];
  model?: ModelInfo;
  /** Runs the loop again with a fresh context, under this agent's policy, budget and Stop. */
  startSubagent?(request: SubagentRequest): Promise<SubagentReport>;
}

export interface SubagentRequest extends Pick<ToolContext, 'callId' | 'onOutput'> {
  task: string;
  access: 'read' | 'write';
}

export interface SubagentReport {
  /** The id of its log. */
  session: string;
  /** Its final answer, or why it has none. This is all that the parent sees. */
  answer: string;
  finished: boolean;
}

export interface ToolOutput {
  /** For the model. */
  text: string;
  /** Pictures for the model: PNG, JPEG, GIF or WebP. */
  images?: { bytes: Uint8Array; mediaType: string }[];
  /** For the interface. */
  details?: Details;
  failed?: boolean;
  /** The model asked for exactly this text, so it may be clamped but never summarized. */
  verbatim?: boolean;
}

export interface ToolDefinition<Input> {
  name: string;
  description: string;
  /** A line for the system prompt, there only while the tool is on. It must not name another tool. */
  guideline?: string;
  input: z.ZodType<Input>;
  /** Calls to 'read' tools in one reply may run together. */
  effect: Action['effect'];
  /** Never runs beside another call, though it only reads: what it starts may write. */
  alone?: boolean;
  /** Tells the policy and the user what the call would do. It changes nothing; a throw ends the call unasked. */
  preview?(input: Input, context: ToolContext): Promise<Partial<Action>>;
  /** A thrown error's message goes back to the model, so it should say what to do instead. */
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

export type Tool = ToolDefinition<unknown> & { schema: ToolSchema };

/** `parameters` is for a tool that comes with a JSON Schema of its own. */
export function defineTool<Input>(definition: ToolDefinition<Input>, parameters?: JsonObject): Tool {
  const { name, description, input } = definition;
  return { ...definition, schema: { name, description, parameters: parameters ?? parametersOf(input) } };
}

/** Every token here is paid at every step, so bounds are left to validation. */
export function parametersOf(input: z.ZodType): JsonObject {
  const schema = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      for (const bound of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength', 'minItems'] as const) {
        Reflect.deleteProperty(jsonSchema, bound);
      }
    },
  });
  const { $schema, ...parameters } = schema;
  return parameters as JsonObject;
}
