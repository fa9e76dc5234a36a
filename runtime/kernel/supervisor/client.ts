import { connect, type Link } from '../../../common/rpc.ts';
import { LIMITS } from '../../contract.ts';
import { Pipe } from '../../shell/pipe.ts';
import { encode } from '../bytes.ts';
import type { ClientApi, Exit, Job, Offers, SupervisorApi } from '../protocol.ts';
import type { Loopback } from './loopback.ts';
import type { Parent, Running } from './parent.ts';
import { KILL, type Command, type Processes } from './processes.ts';
import type { Scripts } from './scripts.ts';
import { openSockets } from './sockets.ts';
import type { Workspace } from './workspace.ts';

/** The code that few programs need is fetched this long after the first command, out of its way. */
const PREFETCH_DELAY_MS = 1500;

interface Computer {
  workspace: Workspace;
  processes: Processes;
  loopback: Loopback;
  scripts: Scripts;
}

/** Serves the page or its harness worker. Each hears the output of its own commands only. */
export function serveClient(port: MessagePort, computer: Computer): Link<ClientApi> {
  const { workspace, processes, loopback, scripts } = computer;
  const commands = new Map<number, { running: Running; stdin: Pipe }>();
  const sockets = openSockets(
    loopback,
    () => ({ packet: tell.packet, accepted() {} }),
    () => {},
  ).calls;

  async function run(id: number, job: Job, offers: Offers): Promise<Exit> {
    const stdin = new Pipe('interactive');
    let room = job.kind === 'terminal' ? Infinity : LIMITS.outputBytes;
    let aborted = false;

    const command: Command = {
      offers,
      inTerminal: job.kind === 'terminal',
      jobs: (method, args) => peer.jobs(id, method, args),
      mayStart: (argv, cwd) => peer.mayStart(id, argv, cwd),
      fetchPackage: (request) => peer.fetchPackage(id, request),
      onListen: (listening) => tell.listening(id, listening),
      abort(reason) {
        if (!aborted) tell.output(id, 'stderr', encode(`\n${reason}\n`));
        if (job.kind === 'terminal') return commands.get(id)?.running.send({ type: 'keys', keys: '\x03' });
        aborted = true;
        commands.get(id)?.running.send(KILL);
      },
    };
    const parent: Parent = {
      input: () => stdin.read(),
      output(stream, bytes) {
        tell.output(id, stream, bytes.length > room ? bytes.slice(0, room) : bytes);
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

  const link: Link<ClientApi> = connect(port, {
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
      // A task later, so that the client has heard of each exit by the time it hears of this.
      await new Promise((resolve) => setTimeout(resolve));
    },
    add: (files) => workspace.add(files),
    takeChanges: () => workspace.takeChanges(),
    peekChanges: () => workspace.peekChanges(),
    run,
    input: (id, bytes) => (bytes ? commands.get(id)?.stdin.write(bytes) : commands.get(id)?.stdin.end()),
    send: (id, event) => commands.get(id)?.running.send(event),
    kill: (id) => commands.get(id)?.running.send(KILL),
    request: sockets.request,
    connect: sockets.connect,
    packet: sockets.packet,
  } satisfies SupervisorApi);
  const { peer, tell } = link;
  return link;
}
