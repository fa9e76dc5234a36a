import { statSync } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import type { Entry, EntryOf } from '../../harness/log/entry';
import { approve } from '../approve';
import { doInFolder, FOLDER_OPTIONS, folderAt, outputFile } from '../folder/folder-job';
import { serversFor } from '../folder/package-servers';
import { showProgress } from '../progress';
import type { RunJob } from '../protocol';
import { inert, listed, listedChanges, say } from '../terminal';
import { apiNamed, parse, UsageError, wholeNumber } from '../usage';

const OPTIONS = {
  ...FOLDER_OPTIONS,
  url: { type: 'string' },
  model: { type: 'string' },
  api: { type: 'string' },
  yes: { type: 'boolean', short: 'y', default: false },
  json: { type: 'boolean', default: false },
  'max-steps': { type: 'string' },
  'context-window': { type: 'string' },
  admit: { type: 'string', multiple: true },
  export: { type: 'string' },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS);
  if (!values.url) throw new UsageError('run needs --url, such as --url http://localhost:11434/v1');
  if (/^(?!https?:)[a-z][a-z\d+.-]*:\/\//i.test(values.url)) {
    throw new UsageError('--url needs an http or https address, such as http://localhost:11434/v1');
  }
  if (!values.model?.trim()) throw new UsageError("run needs --model, with the model's name at that URL.");
  const root = folderAt(values.dir);
  const job: RunJob = {
    kind: 'run',
    project: basename(root) || 'project',
    url: values.url,
    model: values.model,
    api: apiNamed(values.api),
    key: process.env.OPENAI_API_KEY?.trim() || undefined,
    yes: values.yes,
    maxSteps: wholeNumber('--max-steps', values['max-steps'], 1),
    contextWindow: wholeNumber('--context-window', values['context-window'], 1),
    admit: (values.admit ?? []).map((path) => admitted(root, path)),
    export: outputFile('--export', values.export),
    bundle: outputFile('--bundle', values.bundle),
    write: values.write,
    servers: serversFor(values),
    withoutPackages: values['no-node-modules'],
    task: await taskOf(positionals),
  };

  const log: Entry[] = [];
  const result = await doInFolder(root, job, {
    approve,
    entries(entries) {
      for (const entry of entries) {
        log.push(entry);
        showProgress(entry);
        if (values.json) process.stdout.write(`${inert(JSON.stringify(entry))}\n`);
      }
    },
  });

  const stop = lastOf(log, 'stop');
  if (stop?.reason !== 'done') showEarlyEnd(stop, result.unreachable);
  else if (!values.json) process.stdout.write(`${inert(answerIn(log))}\n`);
  const receipt = lastOf(log, 'receipt');
  if (receipt)
    showReceipt(
      receipt,
      [...(result.refused ?? []), ...(result.failed ?? [])].map(({ path }) => path),
    );

  if (result.written?.length) say(`Wrote ${listedChanges(result.written)}.`);
  if (result.deleted?.length) say(`Deleted ${listedChanges(result.deleted)}.`);
  if (
    !job.write &&
    log.some((entry) => entry.type === 'checkpoint' && entry.by === 'agent' && entry.changes.length > 0)
  ) {
    say('The agent changed only its own copy of the files. --write copies its changes back.', 'yellow');
  }
  return result.exitCode;
}

async function taskOf(words: string[]): Promise<string> {
  const task = words.join(' ') === '-' ? await readText(process.stdin) : words.join(' ');
  if (task.trim()) return task;
  throw new UsageError('run needs a task, such as "fix the failing test".');
}

function admitted(root: string, path: string): string {
  const inside = relative(root, resolve(root, path));
  if (inside.split(sep)[0] === '..' || !statSync(resolve(root, path), { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`--admit: there is no file ${path} in ${root}.`);
  }
  return inside.replaceAll(sep, '/');
}

function lastOf<Type extends Entry['type']>(log: Entry[], type: Type): EntryOf<Type> | undefined {
  return log.findLast((entry): entry is EntryOf<Type> => entry.type === type);
}

function answerIn(log: Entry[]): string {
  const steps = log.filter((entry) => entry.type === 'assistant' && entry.purpose === 'step');
  return lastOf(steps, 'assistant')?.text.trim() ?? '';
}

function showEarlyEnd(stop: EntryOf<'stop'> | undefined, unreachable: string | undefined): void {
  if (stop?.summary) say(stop.summary);
  if (stop?.reason === 'error' && unreachable) return say(unreachable, 'red');
  say(stop?.message ?? 'Stopped.', 'red');
  if (stop?.reason === 'steps') say('--max-steps raises the limit.');
  else if (stop?.fix) say(stop.fix);
  if (/\b40[13]\b|\bkey\b/i.test(stop?.message ?? '')) say('The key is taken from OPENAI_API_KEY.');
}

function showReceipt({ verified, reason, changedTests }: EntryOf<'receipt'>, unwritten: string[]): void {
  if (verified && unwritten.length > 0)
    say(
      `Unverified: the tests passed in the sandbox, but your folder differs from it in ${listed(unwritten)}.`,
      'yellow',
    );
  else say(`${verified ? 'Verified' : 'Unverified'}: ${reason}`, verified ? 'green' : 'yellow');
  if (changedTests.length > 0) say(`The agent changed tests: ${listed(changedTests)}.`, 'yellow');
}
