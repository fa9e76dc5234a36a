import { joinBatches } from '../../common/batches';
import type { FileSource, SandboxFiles } from './sandbox';

export async function load(files: SandboxFiles, source: FileSource): Promise<void> {
  if (files.load) return files.load(source);
  const all = await joinBatches(source.batches());
  await files.reset(all.sort((a, b) => (a.path < b.path ? -1 : 1)));
}
