import scripts from 'virtual:embedded-scripts';
import { messageOf } from '../../../common/errors.ts';
import type { FrameApi, PageApi } from '../../../runtime/kernel/protocol.ts';
import { connect, type Link } from '../../../common/rpc.ts';
import { FIRST_SCRIPTS, withImports } from '../../../runtime/kernel/script-graph.ts';
import { downloadPython } from './python-archive.ts';

export interface Frame {
  supervisor: Link<FrameApi>;
  /** Whether programs have shared memory, and with it threads. */
  isolated: boolean;
  close(reason: Error): void;
}

const PULSE_MS = 500;
/** Counted in pulses, not in time, so that a sleeping laptop or a stalled page does not look like a crash. */
const MISSED_PULSES = 10;

const graph = Object.fromEntries(
  Object.entries(scripts).map(([name, { imports, shared }]) => [name, { imports, shared }]),
);
const downloads = new Map<string, Promise<string>>();

function script(name: string): Promise<string> {
  const download = downloads.get(name) ?? scripts[name]?.load();
  if (!download) return Promise.reject(new Error(`The runtime has no script named ${name}.`));
  downloads.set(name, download);
  return download.catch((cause: unknown) => {
    downloads.delete(name);
    throw new Error('Part of the runtime could not be downloaded. Check the connection and reload.', {
      cause,
    });
  });
}

/** Starts the supervisor in its isolated frame. `onCrash` is called if the browser later ends the frame's process. */
export async function openFrame(onCrash: () => void, url = 'sandbox.html'): Promise<Frame> {
  // All at once, since each script that is asked for only when needed costs a round trip.
  for (const name of withImports(graph, Object.values(FIRST_SCRIPTS).flat())) script(name).catch(() => {});

  const iframe = document.createElement('iframe');
  iframe.hidden = true;
  // Shared memory, where this page has it.
  iframe.allow = 'cross-origin-isolated *';
  iframe.title = 'Sandbox';
  iframe.src = new URL(url, document.baseURI).href;
  const loaded = new Promise((resolve) => iframe.addEventListener('load', resolve, { once: true }));
  document.body.append(iframe);

  const calls = new MessageChannel();
  const pulse = new MessageChannel();
  const supervisor = connect<FrameApi>(calls.port1, {
    script,
    pythonArchive: downloadPython,
  } satisfies PageApi);
  let timer: ReturnType<typeof setInterval> | undefined;
  const close = (reason: Error): void => {
    clearInterval(timer);
    supervisor.close(reason);
    pulse.port1.close();
    iframe.remove();
  };

  try {
    const [source] = await Promise.all([script('supervisor'), loaded]);
    if (!iframe.contentWindow?.length) throw new Error('sandbox.html did not load');
    iframe.contentWindow[0]?.postMessage(source, '*', [calls.port2, pulse.port2]);

    let missed = 0;
    let onSilence = (): void => close(new Error('its frame does not answer'));
    pulse.port1.onmessage = ({ data: failure }) => (failure ? close(new Error(failure)) : (missed = 0));
    timer = setInterval(
      () => (++missed > MISSED_PULSES ? onSilence() : pulse.port1.postMessage(null)),
      PULSE_MS,
    );
    const { isolated } = await supervisor.peer.boot(graph);
    onSilence = onCrash;
    return { supervisor, isolated, close };
  } catch (cause) {
    close(cause as Error);
    throw new Error(`The embedded runtime could not start: ${messageOf(cause)}`, { cause });
  }
}
