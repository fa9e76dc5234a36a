import type { SandboxHost } from '../contract.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Job } from '../kernel/protocol.ts';
import type { Chunks } from '../kernel/worker/chunks.ts';

/** What a job runs with, beside the kernel. */
export interface Environment {
  chunks: Chunks;
  host: SandboxHost;
  /** Whether the rarely needed modules have reached the frame, so that taking them costs no download. */
  modulesAtHand: boolean;
  pythonArchive(): Promise<Uint8Array>;
}

export interface Program<Its extends Job> {
  /** Gets a worker ready, ahead of its first job. */
  prepare?(chunks: Chunks): Promise<unknown>;
  /** Reports its end by `kernel.exit`. Resolves with whether the worker is fit for another job. */
  run(job: Its, kernel: Kernel, environment: Environment): Promise<boolean>;
}
