/** SQLite's own WebAssembly build, without its JavaScript, which can start only through promises. */
import packed from '@sqlite.org/sqlite-wasm/sqlite3.wasm';
import { decode, encode } from '../../../../kernel/bytes.ts';
import { compilePacked } from '../packed-wasm.ts';

export const OK = 0;
export const ERROR = 1;
export const BUSY = 5;
export const ROW = 100;
export const DONE = 101;
/** As a destructor: SQLite takes its own copy. */
export const TRANSIENT = -1;

type Call<Result> = (...args: (number | bigint)[]) => Result;
type Names<List extends string> = List extends `${infer Name} ${infer Rest}` ? Name | Names<Rest> : List;

type Api = Record<
  Names<'column_int64 value_int64 last_insert_rowid changes64 total_changes64'>,
  Call<bigint>
> &
  Record<
    | Names<'initialize vfs_register malloc free open_v2 close_v2 errmsg errstr extended_errcode extended_result_codes'>
    | Names<'busy_timeout get_autocommit db_filename serialize deserialize set_authorizer _wasm_db_config_ip'>
    | Names<'prepare_v2 step reset finalize clear_bindings sql expanded_sql stmt_readonly'>
    | `bind_${Names<'null int64 double text blob parameter_count parameter_name'>}`
    | `column_${Names<'count type double text blob bytes name decltype database_name table_name origin_name'>}`
    | `value_${Names<'type double text blob bytes'>}`
    | `result_${Names<'null int64 double text blob error'>}`
    | `backup_${Names<'init step finish remaining pagecount'>}`
    | `session_${Names<'create attach changeset patchset delete'>}`
    | Names<'changeset_apply create_function_v2 create_window_function user_data aggregate_context'>
    | Names<'create_module_v2 declare_vtab _wasm_vtab_config'>,
    Call<number>
  >;

const PAGE_BYTES = 65_536;
const NOT_IMPLEMENTED = -52;

const memory = new WebAssembly.Memory({ initial: 128, maximum: 32_768 });
let views = { bytes: new Uint8Array(memory.buffer), data: new DataView(memory.buffer) };

export const bytesAt = (pointer: number, length: number): Uint8Array =>
  views.bytes.subarray(pointer, pointer + length);
/** Good until SQLite next allocates. */
export const heap = (): DataView => views.data;
export const intAt = (pointer: number): number => views.data.getInt32(pointer, true);

export function setInts(pointer: number, ...values: number[]): void {
  values.forEach((value, index) => views.data.setInt32(pointer + 4 * index, value, true));
}

/** Files go through vfs.ts, so of its C library's calls SQLite needs only memory and the local time. */
const system: Record<string, unknown> = {
  memory,
  emscripten_get_heap_max: () => 2 ** 31 - PAGE_BYTES,
  emscripten_resize_heap(size: number) {
    try {
      memory.grow(Math.ceil((size * 1.2 - memory.buffer.byteLength) / PAGE_BYTES));
    } catch {
      return false;
    }
    views = { bytes: new Uint8Array(memory.buffer), data: new DataView(memory.buffer) };
    return true;
  },
  environ_sizes_get: (count: number, size: number) => (setInts(count, 0), setInts(size, 0), OK),
  environ_get: () => OK,
  _localtime_js(seconds: bigint, tm: number) {
    const date = new globalThis.Date(Number(seconds) * 1000);
    setInts(
      tm,
      date.getSeconds(),
      date.getMinutes(),
      date.getHours(),
      date.getDate(),
      date.getMonth(),
      date.getFullYear() - 1900,
    );
    return OK;
  },
};
const imports = new Proxy(system, {
  get: (known, name: string) => known[name] ?? (() => NOT_IMPLEMENTED),
}) as WebAssembly.ModuleImports;
const { exports } = new WebAssembly.Instance(compilePacked(packed), {
  env: imports,
  wasi_snapshot_preview1: imports,
});
(exports.__wasm_call_ctors as Call<void>)();

/** The C interface, without the prefix of its names. */
export const sqlite = Object.fromEntries(
  Object.entries(exports).flatMap(([name, value]) =>
    name.startsWith('sqlite3') ? [[name.replace(/^sqlite3_?/, ''), value]] : [],
  ),
) as Api;
sqlite.initialize();

export function allocate(size: number): number {
  const pointer = sqlite.malloc(size || 1);
  if (!pointer) throw new RangeError('SQLite is out of memory');
  return pointer;
}

/** A copy in SQLite's memory, with a zero byte after it. The caller frees it. */
export function place(data: string | Uint8Array): number {
  const bytes = typeof data === 'string' ? encode(data) : data;
  const pointer = allocate(bytes.length + 1);
  views.bytes.set(bytes, pointer);
  views.bytes[pointer + bytes.length] = 0;
  return pointer;
}

export function borrowing<Result>(data: string | Uint8Array, use: (pointer: number) => Result): Result {
  const pointer = place(data);
  try {
    return use(pointer);
  } finally {
    sqlite.free(pointer);
  }
}

export const textAt = (pointer: number): string | null =>
  pointer ? decode(views.bytes.subarray(pointer, views.bytes.indexOf(0, pointer))) : null;

/** Room for the two results that a call gives through pointers. Read them before calling again. */
export const OUT = allocate(16);

const TYPES: Record<string, number> = { i: 0x7f, j: 0x7e };
const table = exports.__indirect_function_table as WebAssembly.Table;

/**
 * A pointer through which SQLite can call a function. `parameters` has an `i` for each 32-bit one and a `j` for each
 * 64-bit one. Only WebAssembly's own functions fit in its table, so a tiny module imports this one and exports it.
 */
export function pointerTo(
  callback: (...args: never[]) => unknown,
  parameters: string,
  result: 'i' | '' = 'i',
): number {
  const typesOf = (letters: string): number[] => [
    letters.length,
    ...[...letters].map((letter) => TYPES[letter] ?? 0),
  ];
  const section = (id: number, ...body: number[]): number[] => [id, body.length + 1, 1, ...body];
  const module = new Uint8Array([
    ...encode('\0asm\x01\0\0\0'),
    ...section(1, 0x60, ...typesOf(parameters), ...typesOf(result)),
    ...section(2, ...encode('\x01m\x01f\0\0')),
    ...section(7, ...encode('\x01f\0\0')),
  ]);
  const pointer = table.grow(1);
  table.set(
    pointer,
    new WebAssembly.Instance(new WebAssembly.Module(module), { m: { f: callback } }).exports.f,
  );
  return pointer;
}

/** A C structure of 32-bit fields, which lives as long as the process. */
export function structure(...fields: number[]): number {
  const pointer = allocate(4 * fields.length);
  setInts(pointer, ...fields);
  return pointer;
}
