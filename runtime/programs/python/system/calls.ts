/** A result, or the name of an error. Nothing stands for 0. A thrown error with a `code` counts as that name. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- so that a call can end with one that returns nothing
export type Result = number | bigint | string | void;
export type Answer = Result | Promise<Result>;

const linux = <const Name extends string>(...names: Name[]): `__syscall_${Name}`[] =>
  names.map((name) => `__syscall_${name}` as const);

/** The imports of the WebAssembly module that we supply. Randomness and the linker stay Emscripten's. */
const CALLS = {
  files: [
    ...linux('openat', 'stat64', 'lstat64', 'newfstatat', 'faccessat', 'getdents64', 'getcwd', 'chdir'),
    ...linux('fchdir', 'mkdirat', 'rmdir', 'unlinkat', 'renameat', 'symlinkat', 'readlinkat', 'truncate64'),
    ...linux('utimensat', 'chmod', 'fchmod', 'fchmodat2', 'fchownat', 'fchown32', 'mknodat', 'umask_js'),
    ...linux('statfs64', 'fstatfs64'),
  ],
  descriptors: [
    ...(['fd_read', 'fd_write', 'fd_pread', 'fd_pwrite', 'fd_seek', 'fd_close', 'fd_sync'] as const),
    ...(['fd_fdstat_get', '_mmap_js', '_msync_js', '_munmap_js'] as const),
    ...linux('poll', 'dup', 'dup3', 'pipe', 'fcntl64', 'ioctl', 'fstat64', 'ftruncate64', 'fdatasync'),
    ...linux('fallocate'),
  ],
  sockets: [
    ...linux('socket', 'bind', 'listen', 'accept4', 'connect', 'sendto', 'sendmsg', 'recvfrom', 'recvmsg'),
    ...linux('getsockname', 'getpeername', 'getsockopt'),
    ...(['getaddrinfo', '_emscripten_lookup_name', '_try_shutdown'] as const),
  ],
  time: ['clock_time_get', 'emscripten_get_now', '_tzset_js', '_localtime_js', '_mktime_js'],
  requests: ['_emscripten_system'],
  exits: ['exit', 'proc_exit', '_abort_js'],
} as const;

export const CALL_NAMES = Object.values(CALLS).flat();

/** Those that may answer with a promise. */
export const WAITING_CALLS = [
  ...['fd_read', '_emscripten_system', 'emscripten_get_now'],
  ...linux('poll', 'accept4', 'bind', 'connect', 'listen', 'recvfrom'),
];

/** A 64-bit argument arrives as a bigint. */
export type SystemCalls<Group extends keyof typeof CALLS = keyof typeof CALLS> = Record<
  (typeof CALLS)[Group][number],
  (...args: number[]) => Answer
>;
