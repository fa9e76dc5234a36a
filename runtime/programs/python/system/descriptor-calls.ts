/** The system calls that take a descriptor. */
import { concat } from '../../../../common/bytes.ts';
import type { Answer, SystemCalls } from './calls.ts';
import type { System } from './system.ts';
import { FLAG, type Channel } from './descriptors.ts';
import { writeStatus } from './file-calls.ts';
import { OpenFile } from './paths.ts';
import { ByteQueue, Device, PipeEnd } from './streams.ts';

const POLL = { IN: 1, OUT: 4, INVALID: 32 };
const FCNTL = {
  DUPFD: 0,
  GETFD: 1,
  SETFD: 2,
  GETFL: 3,
  SETFL: 4,
  GETLK: 12,
  SETLK: 13,
  SETLKW: 14,
  DUPFD_CLOEXEC: 1030,
};
const IOCTL = { WINDOW_SIZE: 0x5413, NONBLOCKING: 0x5421 };
const [UNLOCKED, WASI_TERMINAL, WASI_FILE] = [2, 2, 4];
const [WRITABLE_MAP, PRIVATE_MAP, PAGE_BYTES] = [2, 2, 65_536];

/** Answers by `next` once the channel has something to read, or with EAGAIN if it is not to wait. */
export function whenReadable(
  { scheduler }: System,
  channel: Channel,
  next: () => Answer,
  dontWait = false,
): Answer {
  const patience = dontWait || channel.flags & FLAG.NONBLOCK ? 0 : Infinity;
  return scheduler.wait(
    () => channel.readable(),
    patience,
    (ready) => (ready ? next() : 'EAGAIN'),
  );
}

export function descriptorCalls(system: System): SystemCalls<'descriptors'> {
  const { memory, descriptors, paths, scheduler, job, interpreter } = system;

  function fill(list: number, count: number, doneAt: number, read: Channel['read']): void {
    const buffers = memory.vectors(list, count);
    const bytes = read(buffers.reduce((sum, { length }) => sum + length, 0));
    let offset = 0;
    for (const buffer of buffers) buffer.set(bytes.subarray(offset, (offset += buffer.length)));
    memory.setInt(doneAt, bytes.length);
  }

  function drain(list: number, count: number, doneAt: number, write: (bytes: Uint8Array) => unknown): void {
    const bytes = concat(memory.vectors(list, count));
    const { length } = bytes;
    if (length > 0) write(bytes);
    memory.setInt(doneAt, length);
  }

  function poll(list: number, count: number, milliseconds: number): Answer {
    const entries = Array.from({ length: count }, (_, index) => list + 8 * index);
    const eventsOf = (entry: number): number => {
      const channel = descriptors.find(memory.int(entry));
      if (!channel) return memory.int(entry) < 0 ? 0 : POLL.INVALID;
      const wanted = memory.short(entry + 4);
      return (wanted & POLL.OUT) | (wanted & POLL.IN && channel.readable() ? POLL.IN : 0);
    };
    return scheduler.wait(
      () => entries.some(eventsOf),
      milliseconds < 0 ? Infinity : milliseconds,
      () => {
        for (const entry of entries) memory.setShort(entry + 6, eventsOf(entry));
        return entries.filter((entry) => memory.short(entry + 6)).length;
      },
    );
  }

  function setNonblocking(channel: Channel, nonblocking: number): void {
    channel.flags = (channel.flags & ~FLAG.NONBLOCK) | (nonblocking ? FLAG.NONBLOCK : 0);
  }

  /** By address, those whose changes belong in a file. Its descriptor may be closed long before. */
  const sharedMappings = new Map<number, { file: OpenFile; at: number; length: number }>();

  function writeBack(start: number): void {
    const mapping = sharedMappings.get(start);
    mapping?.file.files.writeAt(mapping.file.handle, memory.at(start, mapping.length).slice(), mapping.at);
  }

  return {
    fd_read(fd, list, count, doneAt) {
      const channel = descriptors.get(fd);
      if ((channel.flags & FLAG.ACCESS) === 1) return 'EBADF';
      return whenReadable(system, channel, () => fill(list, count, doneAt, (length) => channel.read(length)));
    },
    fd_write(fd, list, count, doneAt) {
      const channel = descriptors.get(fd);
      return channel.flags & FLAG.ACCESS
        ? drain(list, count, doneAt, (bytes) => channel.write(bytes))
        : 'EBADF';
    },
    fd_pread(fd, list, count, at, doneAt) {
      const { files, handle } = paths.opened(fd);
      fill(list, count, doneAt, (length) => files.readAt(handle, Number(at), length));
    },
    fd_pwrite(fd, list, count, at, doneAt) {
      const { files, handle } = paths.opened(fd);
      drain(list, count, doneAt, (bytes) => files.writeAt(handle, bytes, Number(at)));
    },
    fd_seek(fd, offset, whence, resultAt) {
      const file = descriptors.get(fd);
      if (file instanceof Device) return memory.setLong(resultAt, 0);
      if (!(file instanceof OpenFile)) return 'ESPIPE';
      const position =
        Number(offset) + (whence === 0 ? 0 : whence === 1 ? file.position : file.status().size);
      return position < 0 || whence > 2 ? 'EINVAL' : memory.setLong(resultAt, (file.position = position));
    },
    fd_close: (fd) => descriptors.close(fd),
    fd_sync: (fd) => void descriptors.get(fd),
    __syscall_fdatasync: (fd) => void descriptors.get(fd),
    __syscall_fallocate: () => 'EOPNOTSUPP',
    fd_fdstat_get(fd, into) {
      memory.at(into, 24).fill(0)[0] = descriptors.get(fd).isTerminal ? WASI_TERMINAL : WASI_FILE;
    },
    __syscall_fstat64(fd, into) {
      const channel = descriptors.get(fd);
      writeStatus(memory, into, channel.status());
      if (channel instanceof OpenFile && channel.files !== system.kernel.files) memory.setInt(into, 1);
    },
    __syscall_ftruncate64(fd, length) {
      const { files, handle } = paths.opened(fd);
      return length < 0 ? 'EINVAL' : files.truncate(handle, Number(length));
    },
    __syscall_poll: poll,
    __syscall_dup: (fd) => descriptors.add(descriptors.get(fd)),
    __syscall_dup3: (fd, target) => (fd === target ? 'EINVAL' : descriptors.put(target, descriptors.get(fd))),
    __syscall_pipe(into) {
      const queue = new ByteQueue();
      memory.setInt(into, descriptors.add(new PipeEnd(queue, 'read')));
      memory.setInt(into + 4, descriptors.add(new PipeEnd(queue, 'write')));
    },
    __syscall_fcntl64(fd, command, rest) {
      const channel = descriptors.get(fd);
      switch (command) {
        case FCNTL.DUPFD:
        case FCNTL.DUPFD_CLOEXEC:
          return descriptors.add(channel, memory.int(rest));
        case FCNTL.GETFD:
          return fd <= 2 || descriptors.inheritable.has(fd) ? 0 : 1;
        case FCNTL.SETFD:
          return void descriptors.inheritable[memory.int(rest) ? 'delete' : 'add'](fd);
        case FCNTL.GETFL:
          return channel.flags;
        case FCNTL.SETFL:
          return setNonblocking(channel, memory.int(rest) & FLAG.NONBLOCK);
        case FCNTL.GETLK:
          return memory.setShort(memory.int(rest), UNLOCKED);
        default:
          return command === FCNTL.SETLK || command === FCNTL.SETLKW ? 0 : 'EINVAL';
      }
    },
    __syscall_ioctl(fd, request, rest) {
      const channel = descriptors.get(fd);
      if (request === IOCTL.NONBLOCKING) return setNonblocking(channel, memory.int(memory.int(rest)));
      // The terminal gathers whole lines, and has no other mode to switch to.
      if (request !== IOCTL.WINDOW_SIZE || !channel.isTerminal || !job.terminal) return 'ENOTTY';
      memory.setShort(memory.int(rest), job.terminal.rows);
      memory.setShort(memory.int(rest) + 2, job.terminal.cols);
    },
    // A mapping is a copy, which is written back when it is flushed or closed.
    _mmap_js(length, access, flags, fd, at, allocatedAt, startAt) {
      const file = paths.opened(fd);
      const bytes = file.files.readAt(file.handle, Number(at), length);
      const start = interpreter.c.memalign(PAGE_BYTES, length);
      if (!start) return 'ENOMEM';
      memory.at(start, length).fill(0).set(bytes);
      if (access & WRITABLE_MAP && !(flags & PRIVATE_MAP))
        sharedMappings.set(start, { file: file.hold(), at: Number(at), length: bytes.length });
      memory.setInt(allocatedAt, 1);
      memory.setInt(startAt, start);
    },
    _msync_js: writeBack,
    _munmap_js(start) {
      writeBack(start);
      sharedMappings.get(start)?.file.release();
      sharedMappings.delete(start);
    },
  };
}
