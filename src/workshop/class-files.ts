import { inStore } from './database';
import { ProgressFile } from './progress';

// The progress files on the class table, which this browser keeps until the table is cleared.

const inFiles = inStore('tabwright-class', 'files');

export async function loadClassFiles(): Promise<ProgressFile[]> {
  const stored = await inFiles((store) => store.getAll()).catch(() => []);
  return stored.flatMap((file) => ProgressFile.safeParse(file).data ?? []);
}

/** False if they will not outlast the page. */
export function keepClassFiles(files: ProgressFile[]): Promise<boolean> {
  const keyOf = ({ learner, exported }: ProgressFile): string[] => [learner.id, learner.name, exported];
  return inFiles((store) => Promise.all(files.map((file) => store.put(file, keyOf(file))))).then(
    () => true,
    () => false,
  );
}

export function clearClassFiles(): Promise<void> {
  return inFiles((store) => store.clear()).catch(() => {});
}
