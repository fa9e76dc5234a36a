import {
  type AndOr,
  type ArithmeticFor,
  type Case,
  type For,
  type If,
  parse,
  type Pipeline,
  type PipelineNode,
  type Statement,
} from 'unbash';
import { Failure, Killed, reasonOf, SIGNALS } from '../errors.ts';
import { globRegex } from '../glob.ts';
import { Pipe } from '../pipe.ts';
import { pipeOutput } from '../streams.ts';
import { evaluateCondition } from './conditions.ts';
import { expandArithmetic, expandPieces, expandText, expandWords } from './expand.ts';
import { patternOf } from './fields.ts';
import { withRedirections } from './redirect.ts';
import { Fatal, Jump, type Shell, type Source } from './shell.ts';
import { runSimpleCommand } from './simple-command.ts';

/** Nothing runs unless all of the source parses: half a script is worse than none. */
export async function runSource(shell: Shell, source: Source): Promise<number> {
  const script = parse(source.text);
  const outer = shell.source;
  shell.source = source;
  try {
    const error = script.errors?.[0];
    if (!error) return await runLines(shell, script.commands);
    shell.position = error.pos;
    await shell.complain(`syntax error: ${error.message}`);
    return 2;
  } finally {
    shell.source = outer;
  }
}

/** An error in an expansion, such as a division by zero, abandons the rest of its line. */
async function runLines(shell: Shell, statements: readonly Statement[]): Promise<number> {
  let resumeAt = 0;
  for (const statement of statements) {
    if (statement.pos < resumeAt) continue;
    try {
      await runStatements(shell, [statement]);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      await shell.complain(error.message);
      const fatal = error instanceof Fatal && !shell.options.has('interactive');
      if (fatal || shell.options.has('errexit'))
        throw new Jump('exit', shell.source.file || shell.options.has('errexit') ? 1 : error.status);
      shell.status = error.status;
      resumeAt = `${shell.source.text}\n`.indexOf('\n', statement.end);
    }
  }
  return statements.length > 0 ? shell.status : 0;
}

export async function runStatements(shell: Shell, statements: readonly Statement[]): Promise<number> {
  for (const statement of statements) {
    if (statement.background) await startJob(shell, statement);
    else await run(shell, statement.command);
  }
  return statements.length > 0 ? shell.status : 0;
}

export async function runToExit(shell: Shell, work: () => Promise<number>): Promise<number> {
  async function statusOf(step: () => Promise<number>): Promise<number> {
    try {
      return await shell.system.processes.asSubshell(step);
    } catch (error) {
      if (error instanceof Killed) return error.status;
      if (error instanceof Jump) return error.to === 'exit' || error.to === 'return' ? error.count : 0;
      await shell.complain(reasonOf(error));
      return 1;
    }
  }
  const status = await statusOf(work);
  const trap = shell.traps.get('EXIT');
  if (!trap) return status;
  shell.traps.clear();
  shell.status = status;
  return statusOf(async () => {
    await runSource(shell, { ...shell.source, text: trap });
    return status;
  });
}

async function startJob(shell: Shell, { command }: Statement): Promise<void> {
  const { processes } = shell.system;
  await processes.yieldToEventLoop(shell.signal);
  const text = shell.source.text.slice(command.pos, command.end);
  const job = await processes.startJob(text, (signal, process) => {
    const child = shell.fork({
      signal,
      job: process,
      descriptors: new Map([...shell.descriptors, [0, { input: Pipe.of() }]]),
    });
    return runToExit(child, () => run(child, command));
  });
  // To end a job is to end those that it started, as for a process group.
  const { signal } = shell;
  const endToo = (): void => job.kill(SIGNALS.KILL);
  if (signal.aborted) endToo();
  else if (shell.job) signal.addEventListener('abort', endToo, { once: true });
  if (!shell.outermost) shell.ownJobs = [...(shell.children.length > 0 ? (shell.ownJobs ?? []) : []), job];
  shell.children.push(job);
  shell.lastJob = job;
  shell.status = 0;
  if (shell.options.has('interactive')) await shell.printError(`[${job.number}] ${job.pid}\n`);
}

/** The commands whose own failure counts for `set -e`. The others only pass on the status of one of these. */
const CAN_FAIL = new Set(['Command', 'Pipeline', 'Subshell', 'TestCommand', 'ArithmeticCommand']);

export async function run(shell: Shell, node: PipelineNode | AndOr): Promise<number> {
  await shell.system.processes.yieldToEventLoop(shell.signal);
  shell.position = node.pos;
  const pending = shell.cleanups.length;
  let status: number;
  try {
    status = await dispatch(shell, node);
  } finally {
    for (const cleanup of shell.cleanups.splice(pending)) await cleanup();
  }
  shell.status = status;
  if (node.type === 'Command') shell.variables.setArray('PIPESTATUS', [String(status)]);
  const negated = node.type === 'Pipeline' && node.prefixes.some((prefix) => prefix.type === 'Negation');
  if (status !== 0 && shell.conditionDepth === 0 && CAN_FAIL.has(node.type) && !negated) {
    const trap =
      shell.callStack.length === 0 || shell.options.has('errtrace') ? shell.traps.get('ERR') : undefined;
    if (trap)
      await asCondition(shell, () =>
        runSource(shell, { ...shell.source, text: '\n'.repeat(shell.line - 1) + trap }),
      );
    shell.status = status;
    if (shell.options.has('errexit')) throw new Jump('exit', status);
  }
  return status;
}

async function asCondition(shell: Shell, work: () => Promise<number>): Promise<number> {
  shell.conditionDepth++;
  try {
    return await work();
  } finally {
    shell.conditionDepth--;
  }
}

/** `[[ ]]` and `(( ))`, where an error is only a failed test. */
async function runTest(shell: Shell, test: () => Promise<boolean>): Promise<number> {
  try {
    return (await test()) ? 0 : 1;
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof Fatal) throw error;
    await shell.complain(error.message);
    return error.status;
  }
}

async function dispatch(shell: Shell, node: PipelineNode | AndOr): Promise<number> {
  switch (node.type) {
    case 'Command':
      return runSimpleCommand(shell, node);
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'AndOr':
      return runAndOr(shell, node);
    case 'Redirected':
      return withRedirections(shell, node.redirects, () => run(shell, node.command));
    case 'BraceGroup':
      return runStatements(shell, node.body.commands);
    case 'Subshell': {
      const child = shell.fork();
      return runToExit(child, () => runStatements(child, node.body.commands));
    }
    case 'If':
      return runIf(shell, node);
    case 'Case':
      return runCase(shell, node);
    case 'For':
      return runFor(shell, node);
    case 'ArithmeticFor':
      return runArithmeticFor(shell, node);
    case 'While':
      return loop(shell, node.body.commands, async () => {
        const status = await asCondition(shell, () => runStatements(shell, node.clause.commands));
        return (status === 0) === (node.kind === 'while');
      });
    case 'Function':
      shell.functions.set(node.name.value, { definition: node, source: shell.source });
      return 0;
    case 'TestCommand':
      return runTest(shell, () => evaluateCondition(shell, node.expression));
    case 'ArithmeticCommand':
      return runTest(shell, async () => (await expandArithmetic(shell, node.body)) !== 0n);
    case 'Select':
    case 'Coproc':
      throw new Fatal(`${node.type.toLowerCase()} is not supported in this sandbox`, 2);
  }
}

async function runAndOr(shell: Shell, { commands, operators }: AndOr): Promise<number> {
  let status = 0;
  for (const [index, command] of commands.entries()) {
    if (index > 0 && (status === 0) !== (operators[index - 1] === '&&')) continue;
    status = await (index === commands.length - 1
      ? run(shell, command)
      : asCondition(shell, () => run(shell, command)));
  }
  return status;
}

async function runPipeline(shell: Shell, pipeline: Pipeline): Promise<number> {
  const started = Date.now();
  const negations = pipeline.prefixes.filter((prefix) => prefix.type === 'Negation').length;
  const [only, second] = pipeline.commands;
  const work = async (): Promise<number> =>
    second ? runStages(shell, pipeline) : only ? dispatch(shell, only) : 0;
  const status = await (negations > 0 ? asCondition(shell, work) : work());
  if (pipeline.prefixes.length > negations) {
    const seconds = (Date.now() - started) / 1000;
    await shell.printError(`\nreal\t${Math.floor(seconds / 60)}m${(seconds % 60).toFixed(3)}s\n`);
  }
  return negations % 2 === 0 ? status : Number(status === 0);
}

/** All stages run at once, each in a subshell. One that ends closes its pipes, which ends those that depend on it. */
async function runStages(shell: Shell, { commands, operators }: Pipeline): Promise<number> {
  const pipes = operators.map(() => new Pipe());
  const statuses = await Promise.all(
    commands.map(async (command, index) => {
      const [from, to] = [pipes[index - 1], pipes[index]];
      const descriptors = new Map(shell.descriptors);
      if (from) descriptors.set(0, { input: from, from: 'pipe' });
      if (to) descriptors.set(1, { output: pipeOutput(to) });
      if (to && operators[index] === '|&') descriptors.set(2, { output: pipeOutput(to) });
      const child = shell.fork({ descriptors });
      const status = await runToExit(child, () => run(child, command));
      to?.end();
      from?.abandon();
      return status;
    }),
  );
  shell.variables.setArray('PIPESTATUS', statuses.map(String));
  return (shell.options.has('pipefail') ? statuses.findLast(Boolean) : statuses.at(-1)) ?? 0;
}

async function runIf(shell: Shell, node: If): Promise<number> {
  for (const { clause, then } of [node, ...node.elif]) {
    if ((await asCondition(shell, () => runStatements(shell, clause.commands))) === 0)
      return runStatements(shell, then.commands);
  }
  return runStatements(shell, node.else?.commands ?? []);
}

async function runCase(shell: Shell, node: Case): Promise<number> {
  const subject = await expandText(shell, node.word);
  const flags = shell.options.has('nocasematch') ? 'i' : '';
  let status = 0;
  let matched = false;
  for (const { pattern, body, terminator } of node.items) {
    for (const word of pattern)
      matched ||= globRegex(patternOf(await expandPieces(shell, word)), flags).test(subject);
    if (!matched) continue;
    status = await runStatements(shell, body.commands);
    if (terminator !== ';&' && terminator !== ';;&') break;
    matched = terminator === ';&';
  }
  return status;
}

async function runFor(shell: Shell, node: For): Promise<number> {
  const values = (node.wordlist ? await expandWords(shell, node.wordlist) : shell.positional).toReversed();
  return loop(shell, node.body.commands, async () => {
    const value = values.pop();
    if (value !== undefined) shell.variables.set(node.name.value, value);
    return value !== undefined;
  });
}

async function runArithmeticFor(
  shell: Shell,
  { initialize, test, update, body }: ArithmeticFor,
): Promise<number> {
  const { text } = shell.source;
  const evaluate = async (part: typeof test): Promise<boolean> =>
    !part || (await expandArithmetic(shell, text.slice(part.pos, part.end))) !== 0n;
  let step = initialize;
  return loop(shell, body.commands, async () => {
    await evaluate(step);
    step = update;
    return evaluate(test);
  });
}

async function loop(
  shell: Shell,
  body: readonly Statement[],
  goesOn: () => Promise<boolean>,
): Promise<number> {
  let status = 0;
  shell.loopDepth++;
  try {
    for (;;) {
      try {
        if (!(await goesOn())) return status;
        status = await runStatements(shell, body);
      } catch (error) {
        if (!(error instanceof Jump) || error.to === 'exit' || error.to === 'return' || --error.count > 0)
          throw error;
        if (error.to === 'break') return 0;
        status = 0;
      }
    }
  } finally {
    shell.loopDepth--;
  }
}
