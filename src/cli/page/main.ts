import type { JobResult } from '../protocol';
import { messageOf } from '../../../common/errors';
import { ask } from './host';

async function work(): Promise<JobResult> {
  const { job, routes } = await ask('start');
  if (job.kind === 'exec') return (await import('./exec')).exec(job, routes);
  if (job.kind === 'link') return (await import('./link')).link(job, routes);
  if (job.kind === 'check') return (await import('./check')).check(job, routes);
  if (job.kind === 'sandbox') return (await import('./sandbox')).serveSandbox(job, routes);
  return (await import('./run')).run(job, routes);
}

// A visitor's browser has no host, and this page then does nothing.
if (globalThis.callHost) {
  await ask('finish', await work().catch((error: unknown) => ({ error: messageOf(error) })));
}
