import type { Kernel } from '../../../kernel/kernel.ts';
import type { PythonJob } from '../../../kernel/protocol.ts';
import type { Interpreter } from '../interpreter.ts';
import type { Memory } from '../memory.ts';
import type { Scheduler } from '../scheduler.ts';
import type { Descriptors } from './descriptors.ts';
import type { Paths } from './paths.ts';

/** A result, or the name of an error. Nothing stands for 0. A thrown error with a `code` counts as that name. */
export type Answer = number | string | void | Promise<number | string | void>;

/** One process, as its system calls see it. */
export interface System {
  job: PythonJob;
  kernel: Kernel;
  interpreter: Interpreter;
  memory: Memory;
  scheduler: Scheduler;
  descriptors: Descriptors;
  paths: Paths;
  /** Says, once, why something cannot work here, where an error's number would not. */
  explain(line: string): void;
}

const linux = <const Name extends string>(...names: Name[]): `__syscall_${Name}`[] =>
  names.map((name) => `__syscall_${name}` as const);

const WAITING = ['fd_read', '_emscripten_system', ...linux('poll', 'accept4', 'connect', 'listen', 'recvfrom')] as const;

/** The imports of the WebAssembly module that we supply. Clocks, randomness and the linker stay Emscripten's. */
export const CALL_NAMES = [
  ...WAITING,
  ...(['fd_write', 'fd_pread', 'fd_pwrite', 'fd_seek', 'fd_close', 'fd_sync', 'fd_fdstat_get'] as const),
  ...linux('dup', 'dup3', 'pipe', 'fcntl64', 'ioctl', 'fstat64', 'ftruncate64', 'fdatasync', 'fallocate'),
  ...(['_mmap_js', '_msync_js', '_munmap_js'] as const),
  ...linux('openat', 'stat64', 'lstat64', 'newfstatat', 'faccessat', 'getdents64', 'getcwd', 'chdir', 'fchdir'),
  ...linux('mkdirat', 'rmdir', 'unlinkat', 'renameat', 'symlinkat', 'readlinkat', 'truncate64', 'utimensat'),
  ...linux('chmod', 'fchmod', 'fchmodat2', 'fchownat', 'fchown32', 'mknodat', 'statfs64', 'fstatfs64', 'umask_js'),
  ...linux('socket', 'bind', 'sendto', 'sendmsg', 'recvmsg', 'getsockname', 'getpeername', 'getsockopt'),
  ...(['getaddrinfo', '_emscripten_lookup_name', '_try_shutdown'] as const),
  ...(['exit', 'proc_exit', '_abort_js', '_Py_CheckEmscriptenSignals_Helper'] as const),
] as const;

export const WAITING_CALLS: readonly string[] = WAITING;

/** A 64-bit argument arrives as a bigint. */
export type SystemCalls = Record<(typeof CALL_NAMES)[number], (...args: number[]) => Answer>;
