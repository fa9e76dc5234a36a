import type { WebContainer } from '@webcontainer/api';
import { connect, type Calls, type Methods } from '../../../common/rpc';
import { FOLDERS } from './protocol';
import { wirePort } from './wire';

const NOISE_KEPT = 1_000;

export interface HelperLink<Theirs> {
  /** Wait for this before the first call. */
  ready: Promise<void>;
  peer: Calls<Theirs>;
  /** Kills the helper. Calls under way fail with `reason`. */
  end(reason: Error): void;
  /** Settles when the container says that its process is gone. */
  exited: Promise<unknown>;
}

let posted = 0;

/** Starts a helper in the container. It may call the methods of `ours`. */
export function startHelper<Theirs extends Methods<Theirs>>(
  container: WebContainer,
  role: 'files' | 'shell',
  ours: object = {},
): HelperLink<Theirs> {
  const spawned = container.spawn('node', [`${FOLDERS.helper}/main.mjs`, role]);
  let input: WritableStreamDefaultWriter<string> | undefined;
  let noise = '';
  let starting: { resolve(): void; reject(reason: Error): void };
  const ready = new Promise<void>((resolve, reject) => (starting = { resolve, reject }));
  // A spare helper has nobody waiting for it yet.
  ready.catch(() => {});

  const port = wirePort({
    side: 'page',
    writeLine: (line) => void input?.write(line),
    async post(bytes) {
      const name = `page-${posted++}`;
      await container.fs.writeFile(`${FOLDERS.mail}/${name}`, bytes);
      return name;
    },
    async take(name) {
      const bytes = await container.fs.readFile(`${FOLDERS.mail}/${name}`);
      container.fs.rm(`${FOLDERS.mail}/${name}`).catch(() => {});
      return bytes;
    },
    onNoise: (line) => (noise = `${noise}\n${line}`.slice(-NOISE_KEPT)),
    onBroken: (cause) => end(new Error(`The link to WebContainer broke: ${String(cause)}`, { cause })),
  });
  const link = connect<Theirs>(port, { ...ours, ready: () => starting.resolve() });

  function end(reason: Error): void {
    link.close(reason);
    starting.reject(reason);
    spawned.then((process) => process.kill()).catch(() => {});
  }

  spawned
    .then(async (process) => {
      input = process.input.getWriter();
      void process.output.pipeTo(new WritableStream({ write: port.receive }));
      // A helper never ends by itself, so no answer is lost when the exit overtakes the output.
      const code = await process.exit;
      throw new Error(`Tabwright's ${role} in WebContainer ended with code ${code}.${noise.trimEnd()}`);
    })
    .catch(end);

  return { ready, peer: link.peer, end, exited: spawned.then((process) => process.exit).catch(() => {}) };
}
