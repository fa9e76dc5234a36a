import type { CExports, Emscripten } from './emscripten.ts';
import type { Memory } from './memory.ts';

/** Offsets in CPython's structures, on a 32-bit machine. */
const OBJECT_TYPE = 4;
const TYPE_VECTORCALL = 200;
/** The highest bit of a call's argument count is a flag. */
const COUNT_MASK = 0x7fffffff;

/**
 * The C library numbers errors as WASI does, so a missing file would be "[Errno 44]". This catches each `OSError`
 * that C code makes, known by the C library's own text for its number, and gives it Linux's number and text.
 * The function that it returns takes the address of the table in library/errors.py.
 */
export function linuxErrors(linked: {
  c: CExports;
  memory: Memory;
  emscripten: Emscripten;
}): (table: number) => void {
  const { c, memory, emscripten } = linked;
  let table = 0;

  function translationOf(number: number, text: number): number {
    const fromC =
      memory.int(number + OBJECT_TYPE) === c.PyLong_Type.value &&
      memory.int(text + OBJECT_TYPE) === c.PyUnicode_Type.value &&
      !c.Py_IsFinalizing() &&
      c.PyDict_GetItem(table, number) &&
      c.PyUnicode_EqualToUTF8(text, c.strerror(c.PyLong_AsLong(number)));
    return fromC ? c.PyDict_GetItem(table, number) : 0;
  }

  const construct = emscripten.addFunction((type, args, flaggedCount, keywords) => {
    const count = flaggedCount & COUNT_MASK;
    const translation = count >= 2 && !keywords && translationOf(memory.int(args), memory.int(args + 4));
    if (!translation) return c._PyObject_MakeTpCall(c.PyThreadState_Get(), type, args, count, keywords);
    const copy = memory.allocate(memory.at(args, 4 * count).slice());
    for (const index of [0, 1]) memory.setInt(copy + 4 * index, c.PyTuple_GetItem(translation, index));
    const error = c._PyObject_MakeTpCall(c.PyThreadState_Get(), type, copy, count, 0);
    c.free(copy);
    return error;
  }, 'iiiii');

  return (address) => {
    table = address;
    memory.setInt(memory.int(c.PyExc_OSError.value) + TYPE_VECTORCALL, construct);
  };
}
