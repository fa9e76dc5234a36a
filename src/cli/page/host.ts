import type { Host } from '../protocol';

declare global {
  /** Put here by the command line before the page loads. */
  var callHost: ((name: string, args: unknown[]) => Promise<unknown>) | undefined;
}

export function ask<Name extends keyof Host>(
  name: Name,
  ...args: Parameters<Host[Name]>
): Promise<Awaited<ReturnType<Host[Name]>>> {
  return globalThis.callHost?.(name, args) as Promise<Awaited<ReturnType<Host[Name]>>>;
}

export async function send(route: string, body: Blob, method = 'POST'): Promise<void> {
  await fetch(route, { method, body });
}
