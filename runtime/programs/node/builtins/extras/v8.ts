import { lacking, named } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { Deserializer } from './v8-deserializer.ts';
import { Serializer } from './v8-serializer.ts';

export function createV8(program: Program): object {
  /** A browser does not show a worker its heap, so these follow `process.memoryUsage` and `os.totalmem`. */
  function getHeapStatistics(): object {
    const { heapTotal, heapUsed, external } = (program.process as unknown as NodeJS.Process).memoryUsage();
    const limit = program.builtin<typeof import('node:os')>('os').totalmem();
    const unknown = `total_heap_size_executable malloced_memory peak_malloced_memory does_zap_garbage
      number_of_detached_contexts total_global_handles_size used_global_handles_size`;
    return {
      ...Object.fromEntries(unknown.split(/\s+/).map((name) => [name, 0])),
      total_heap_size: heapTotal,
      total_physical_size: heapTotal,
      total_available_size: limit - heapUsed,
      used_heap_size: heapUsed,
      heap_size_limit: limit,
      number_of_native_contexts: 1,
      external_memory: external,
    };
  }

  return {
    ...lacking(
      'v8',
      `getHeapSnapshot writeHeapSnapshot getHeapCodeStatistics getCppHeapStatistics
        promiseHooks queryObjects setHeapSnapshotNearHeapLimit GCProfiler startCpuProfile`,
    ),
    ...{
      DefaultSerializer: Serializer,
      DefaultDeserializer: Deserializer,
      ...named({ Serializer, Deserializer }),
    },
    // No coverage is being measured, and then these do nothing in Node either.
    takeCoverage() {},
    stopCoverage() {},
    serialize(value: unknown) {
      const serializer = new Serializer();
      serializer.writeHeader();
      serializer.writeValue(value);
      return serializer.releaseBuffer();
    },
    deserialize(bytes: ArrayBufferView) {
      const deserializer = new Deserializer(bytes);
      deserializer.readHeader();
      return deserializer.readValue();
    },
    getHeapStatistics,
    getHeapSpaceStatistics: () => [],
    // Node too ignores most flags once it runs.
    setFlagsFromString() {},
    cachedDataVersionTag: () => 0,
    isStringOneByteRepresentation: (text: string) => !/[\u0100-\uffff]/.test(text),
    startupSnapshot: { isBuildingSnapshot: () => false },
  };
}
