/** The supervisor: it owns the files and starts the workers. It runs nobody else's code, and is never killed. */
import { LIMITS } from '../../contract.ts';
import { Pipe } from '../../shell/pipe.ts';
import { encode } from '../bytes.ts';
import type { Exit, Job, PageApi, ScriptGraph, SupervisorApi } from '../protocol.ts';
import { connect } from '../../../common/rpc.ts';
import { withImports } from '../script-graph.ts';
import { Loopback } from './loopback.ts';
import { Pool } from './pool.ts';
import { Processes, type Command, type Parent, type Running } from './processes.ts';
import { Scripts } from './scripts.ts';
import { Workspace } from './workspace.ts';

/** The code that few programs need is fetched this long after the first command, out of its way. */
const PREFETCH_DELAY_MS = 1500;

const KILL = { type: 'signal', signal: 'SIGKILL' } as const;

function supervise(port: MessagePort): void {
  const commands = new Map<number, { running: Running; stdin: Pipe }>();
  const loopback = new Loopback((open) => page.tell.portsChanged(open));
  let pool: Pool | undefined;
  let scripts: Scripts;
  let processes: Processes;
  const workspace = new Workspace(
    (path) => pool?.touch(path),
    () => page.tell.filesChanged(),
  );

  async function boot(graph: ScriptGraph): Promise<void> {
    const { volume } = workspace;
    scripts = new Scripts(graph, (name) => page.peer.script(name));
    const { starter = '', ...sources } = await scripts.get(withImports(graph, ['starter', 'worker']));
    pool = new Pool(starter, { graph, sources }, volume, scripts);
    processes = new Processes({ pool, loopback, scripts, volume });
    // If this fails, so will the first program, which then says why.
    pool.warm('node').catch(() => {});
    await pool.warm('shell');
  }

  async function run(id: number, job: Job, asks: boolean): Promise<Exit> {
    const stdin = new Pipe('interactive');
    let room = job.kind === 'terminal' ? Infinity : LIMITS.outputBytes;
    let aborted = false;

    const command: Command = {
      asks,
      mayStart: (argv, cwd) => page.peer.mayStart(id, argv, cwd),
      fetchPackage: (request) => page.peer.fetchPackage(id, request),
      onListen: (listening) => page.tell.listening(id, listening),
      abort(reason) {
        if (!aborted) page.tell.output(id, 'stderr', encode(`\n${reason}\n`));
        if (job.kind === 'terminal') return commands.get(id)?.running.send({ type: 'keys', keys: '\x03' });
        aborted = true;
        commands.get(id)?.running.send(KILL);
      },
    };
    const parent: Parent = {
      input: () => stdin.read(),
      output(stream, bytes) {
        page.tell.output(id, stream, bytes.length > room ? bytes.slice(0, room) : bytes);
        room -= bytes.length;
        if (room < 0)
          command.abort(`The command was ended: it printed more than ${LIMITS.outputBytes / 2 ** 20} MB.`);
      },
    };

    const running = processes.start(job, parent, command);
    commands.set(id, { running, stdin });
    const exit = await running.exited;
    commands.delete(id);
    if (!scripts.modulesAtHand)
      setTimeout(() => scripts.prefetchModules().catch(() => {}), PREFETCH_DELAY_MS);
    return exit;
  }

  const page = connect<PageApi>(port, {
    boot,
    realPath: (path) => workspace.realPath(path),
    read: (path) => workspace.read(path),
    follow(path) {
      const real = workspace.realPath(path);
      return real === undefined ? undefined : { path: real, node: workspace.read(real) };
    },
    list: (folder) => workspace.list(folder),
    apply: (changes) => workspace.apply(changes),
    async reset(files) {
      workspace.reset(files, () => processes.killAll());
      // A task later, so that the page has heard of each exit by the time it hears of this.
      await new Promise((resolve) => setTimeout(resolve));
    },
    takeChanges: () => workspace.takeChanges(),
    peekChanges: () => workspace.peekChanges(),
    run,
    input: (id, bytes) => (bytes ? commands.get(id)?.stdin.write(bytes) : commands.get(id)?.stdin.end()),
    send: (id, event) => commands.get(id)?.running.send(event),
    kill: (id) => commands.get(id)?.running.send(KILL),
    request: (listening, request) => loopback.request(listening, request),
  } satisfies SupervisorApi);
}

self.addEventListener('message', ({ ports: [port] }) => port && supervise(port), { once: true });
