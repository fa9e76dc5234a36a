import type { ExecJob, JobResult, Routes } from '../protocol';
import { readBytes } from '../../../common/read-bytes';
import { byName, JobTable } from '../../../runtime/shell/job-table';
import { bootSandbox } from '../../sandbox/boot';
import { load } from '../../sandbox/load';
import type { Process, SandboxHost } from '../../sandbox/sandbox';
import { ask } from './host';
import { receiveBatches } from './receive';

const SERVERS_ENDED =
  'tabwright: The command has finished, so the servers that it left running were ended.\n';

export async function exec(job: ExecJob, routes: Routes): Promise<JobResult> {
  const sandbox = await bootSandbox('embedded');
  const given = new Set<string>();
  let passes = 0;
  await load(sandbox.files, {
    async *batches() {
      const isFirst = passes++ === 0;
      for await (const batch of receiveBatches(routes)) {
        if (isFirst) for (const { path } of batch) given.add(path);
        yield batch;
      }
    },
  });

  const output = outputQueue();
  const leftovers = watchLeftovers();
  const process = await sandbox.spawn(job.command, {
    jobs: leftovers.jobs,
    stdin: job.stdin ? 'open' : 'closed',
    env: job.env,
    onOutput: output.push,
    fetchPackage: packagesFor(job, routes),
  });
  // A command may end without reading all that it is given.
  if (job.stdin) feed(process).catch(() => {});
  void ask('interrupted').then(() => process.kill());

  const ownCode = await Promise.race([leftovers.onlyServers, process.wait().then(() => undefined)]);
  if (ownCode !== undefined) {
    output.push('stderr', new TextEncoder().encode(SERVERS_ENDED));
    await process.kill();
  }
  const lastCode = await process.wait();
  await output.delivered();
  if (job.write || job.bundle) {
    const { sendWork, workOfChanges } = await import('./send-work');
    await sendWork(job, routes, workOfChanges(given, await sandbox.files.takeChanges()));
  }
  return { exitCode: ownCode ?? lastCode };
}

/** `node server.js & curl …` would otherwise never end. `onlyServers` gives the command's own exit code. */
function watchLeftovers(): { jobs: SandboxHost['jobs']; onlyServers: Promise<number> } {
  const table = new JobTable();
  let status: number | undefined;
  let resolve: (status: number) => void;
  const call = byName(table.callsFor({ onIdle: (given) => (status = given) }));
  return {
    onlyServers: new Promise((given) => (resolve = given)),
    async jobs(method, args) {
      const result = call(method, args);
      const running = table.rows().filter(({ info }) => info.status === undefined);
      if (status !== undefined && running.length > 0 && running.every(({ info }) => info.ports.length > 0))
        resolve(status);
      return result;
    },
  };
}

async function feed(process: Process): Promise<void> {
  for (let bytes = await ask('input'); bytes; bytes = await ask('input')) await process.write(bytes);
  await process.endInput();
}

/** Keeps the order, and joins what arrives while one piece is on its way: each trip takes a millisecond or so. */
function outputQueue(): {
  push(stream: 'stdout' | 'stderr', bytes: Uint8Array): void;
  delivered(): Promise<void>;
} {
  let open: { stream: string; parts: BlobPart[] } | undefined;
  let delivered = Promise.resolve();
  return {
    push(stream, bytes) {
      if (open?.stream === stream) return void open.parts.push(bytes as BlobPart);
      const piece = (open = { stream, parts: [bytes as BlobPart] });
      delivered = delivered.then(async () => {
        if (open === piece) open = undefined;
        await ask('output', stream, await readBytes(new Blob(piece.parts)));
      });
    },
    delivered: () => delivered,
  };
}

/** Few commands install anything, so the code for that is loaded when one does. */
function packagesFor({ servers }: ExecJob, { relay }: Routes): SandboxHost['fetchPackage'] {
  let source: Promise<NonNullable<SandboxHost['fetchPackage']>> | undefined;
  return async (request) =>
    (await (source ??= import('./packages').then((m) => m.packagesBy(relay, servers))))(request);
}
