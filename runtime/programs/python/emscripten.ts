/** What we use of Pyodide's build of CPython: its C functions, and the linker that Emscripten wraps around them. */

export type CFunction = (...args: number[]) => number;

export type CExports = Record<
  | 'malloc'
  | 'free'
  | 'sbrk'
  | 'memalign'
  | 'clearenv'
  | 'setenv'
  | 'fflush'
  | 'strerror'
  | 'Py_BytesMain'
  | 'Py_IsFinalizing'
  | 'PyDict_GetItem'
  | 'PyErr_SetInterruptEx'
  | 'PyEval_RestoreThread'
  | 'PyEval_SaveThread'
  | 'PyGILState_GetThisThreadState'
  | 'PyInterpreterState_Main'
  | 'PyLong_AsLong'
  | 'PyObject_CallNoArgs'
  | 'PyThreadState_Clear'
  | 'PyThreadState_DeleteCurrent'
  | 'PyThreadState_Get'
  | 'PyThreadState_GetUnchecked'
  | 'PyThreadState_New'
  | 'PyTuple_GetItem'
  | 'PyUnicode_EqualToUTF8'
  | 'PyUnstable_ThreadState_SetStackProtection'
  | '_PyObject_MakeTpCall',
  CFunction
> &
  Record<
    | '__stack_pointer'
    | '__stack_low'
    | '__stack_high'
    | 'PyExc_OSError'
    | 'PyLong_Type'
    | 'PyUnicode_Type'
    | 'Py_EMSCRIPTEN_SIGNAL_HANDLING'
    | '_Py_emscripten_signal_clock',
    { value: number }
  > & { memory: WebAssembly.Memory };

export interface Emscripten {
  /** By name. The numbers are WASI's, not Linux's. */
  ERRNO_CODES: Record<string, number>;
  /** The linker reads extension modules through these two. */
  FS: { lookupPath(path: string): unknown; readFile(path: string): Uint8Array };
  LDSO: { loadedLibsByName: object };
  /** Returns a C pointer to the function. */
  addFunction(callback: CFunction, signature: string): number;
}

export type Imports = Record<string, unknown>;

export type EmscriptenFactory = (settings: object) => Promise<Emscripten>;

/** JavaScript Promise Integration, with which WebAssembly can wait for a promise. Not every browser has it. */
interface StackSwitching {
  Suspending: new (callback: (...args: never[]) => unknown) => object;
  promising(exported: CFunction): (...args: number[]) => Promise<number>;
}

export const stackSwitching =
  'Suspending' in WebAssembly ? (WebAssembly as unknown as StackSwitching) : undefined;
