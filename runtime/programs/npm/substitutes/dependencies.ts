import { orMissing } from '../../../shell/files.ts';
import type { ShellFs } from '../../../shell/host.ts';
import { ancestorsOf } from '../../../shell/paths.ts';
import { edgesOf } from '../graph.ts';
import { type Manifest, readManifest } from '../project.ts';
import { isInstalled, slotIn } from '../tree.ts';

async function folderOfPackage(fs: ShellFs, from: string, name: string): Promise<string | undefined> {
  for (const folder of ancestorsOf(from)) {
    const found = await orMissing(fs.realpath(slotIn(folder, name)));
    if (found) return found;
  }
  return undefined;
}

/** By folder: these packages and all that they depend on, found as Node finds them, and so in any layout. */
export async function packagesUsedBy(fs: ShellFs, folders: string[]): Promise<Map<string, Manifest>> {
  const packages = new Map<string, Manifest>(folders.map((folder) => [folder, {}]));
  for (const folder of packages.keys()) {
    const manifest = (await orMissing(readManifest(fs, folder))) ?? {};
    packages.set(folder, manifest);
    for (const { name, kind } of edgesOf(manifest)) {
      const found =
        kind === 'dev' && isInstalled(folder) ? undefined : await folderOfPackage(fs, folder, name);
      if (found && !packages.has(found)) packages.set(found, {});
    }
  }
  return packages;
}
