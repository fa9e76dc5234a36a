import { listOf } from '../../../common/words';
import { asObject, isObject } from '../../model/json';
import { parseArguments } from '../../model/reply/arguments';
import type { ToolCall } from '../../model/model';
import { failClosed } from '../policy/fail-closed';
import type { Action } from '../policy/policy';
import type { Run } from '../run';
import type { Tool, ToolContext, ToolOutput } from '../tool';
import { authorize } from './authorize';
import type { CallOutcome } from './outcome';

export interface CheckedCall {
  /** What it would do to the files as they are now. */
  describe(): Promise<Action>;
  execute(): Promise<CallOutcome>;
}

/** Finds a call's tool and validates its arguments. Each error is written for the model. */
export function checkCall(run: Run, call: ToolCall, limit: number): CheckedCall {
  if (call.cut) {
    throw new Error(
      'Your reply was cut off inside this call, so it was not run. Send it again, in smaller parts.',
    );
  }
  const tool = run.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const names = run.tools.map(({ name }) => name).join(', ');
    throw new Error(
      `There is no tool named ${JSON.stringify(call.name)}. The tools are: ${names || 'none'}.`,
    );
  }
  const { input, mended, note } = readInput(tool, call.arguments);
  const context = contextFor(run, call.id, limit);
  const mayWrite = tool.effect !== 'read';

  return {
    async describe() {
      if (mayWrite) await run.workspace.checkpoint();
      return { tool: tool.name, effect: tool.effect, ...(await tool.preview?.(input, context)) };
    },
    async execute() {
      const started = performance.now();
      const work = (): Promise<ToolOutput> => tool.run(input, context);
      const withheldNote = watchWithheld(run.workspace);
      const { failed, details, ...output } = await (mayWrite ? run.workspace.asAgent(work) : work());
      return {
        ...output,
        text: output.text + note + withheldNote(),
        status: failed ? (run.signal.aborted ? 'interrupted' : 'error') : 'ok',
        details: mended.length > 0 ? { ...details, mended } : details,
        durationMs: Math.round(performance.now() - started),
      };
    },
  };
}

/** A write to a withheld name succeeds, so that tests can have a `.env`. The model must not take it for the user's. */
function watchWithheld({ withheld = [], files }: Run['workspace']): () => string {
  // A program that makes its own `Run` may have no such list.
  const before = withheld.map((path) => files.get(path));
  return () => {
    const written = withheld.filter((path, index) => files.has(path) && files.get(path) !== before[index]);
    if (written.length === 0) return '';
    return `\n[Written in the sandbox only. The user's own ${listOf(written)} is withheld as a possible secret, and stays as it was. Tell them if it needs a change.]`;
  };
}

/** Other agents' tools take these, and they change nothing about a call. */
const COMMENTARY = /^(description|explanation|reason|reasoning|justification|thought|comment|title)$/i;

function readInput(tool: Tool, text: string): { input: unknown; mended: string[]; note: string } {
  const invalid = (problem: string): Error =>
    new Error(
      `${tool.name} was not run. ${problem}\nIts arguments are: ${JSON.stringify(tool.schema.parameters)}`,
    );

  const parsed = parseArguments(text, tool.schema.parameters);
  if (!parsed.ok) throw invalid(parsed.error);
  const checked = tool.input.safeParse(parsed.value);
  if (!checked.success) {
    throw invalid(
      checked.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '),
    );
  }

  const input = checked.data;
  const known = {
    ...asObject(tool.schema.parameters.properties),
    ...(isObject(input) ? input : parsed.value),
  };
  const unknown = Object.keys(parsed.value).filter((name) => !Object.hasOwn(known, name));
  const problem = `It has no argument ${unknown.join(' or ')}.`;
  // Without an argument such as `append` or `cwd`, a call would do harm that the model did not ask for.
  const matters = (name: string): boolean => !COMMENTARY.test(name) && (parsed.value[name] ?? '') !== '';
  if (tool.effect !== 'read' && unknown.some(matters)) throw invalid(problem);
  const note =
    unknown.length > 0 ? `\n[Ignored, as ${tool.name} has no such argument: ${unknown.join(', ')}.]` : '';
  return { input, mended: parsed.mended, note };
}

function contextFor(run: Run, callId: string, limit: number): ToolContext {
  const { workspace, log, signal, mayStart, startSubagent } = run;
  return {
    callId,
    sandbox: workspace.sandbox,
    workspace,
    log,
    signal,
    limit,
    mayStart,
    denyRules: run.denyRules?.(),
    startSubagent,
    model: run.model.info,
    onOutput: (text) => run.onOutput(callId, text),
    authorize: (action) => authorize(run, callId, async () => action),
    allows: async (action) => (await failClosed(run.pieces.policy)(action)).verdict === 'allow',
  };
}
