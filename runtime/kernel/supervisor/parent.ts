import type { Exit, JobEvent, Stream } from '../protocol.ts';

/** Whoever started a process. */
export interface Parent {
  output(stream: Stream, bytes: Uint8Array): void;
  input(): Promise<Uint8Array | undefined>;
  port?(port: number, open: boolean): void;
}

/** A process, as its parent holds it. */
export interface Running {
  exited: Promise<Exit>;
  send(event: JobEvent): void;
}

/**
 * A process may block on its input while a read of its own is still under way, whose answer it cannot hear until it
 * runs again. So a blocking read goes to the front of the queue.
 */
export function sharedInput(parent: Parent): Record<'read' | 'readFirst', Parent['input']> {
  const readers: ((bytes?: Uint8Array) => void)[] = [];
  let reading = false;

  async function pump(): Promise<void> {
    for (reading = true; readers.length > 0;) {
      const bytes = await parent.input().catch(() => undefined);
      readers.shift()?.(bytes);
    }
    reading = false;
  }
  const joining = (end: 'push' | 'unshift'): Parent['input'] => {
    return () =>
      new Promise((resolve) => {
        readers[end](resolve);
        if (!reading) void pump();
      });
  };
  return { read: joining('push'), readFirst: joining('unshift') };
}
