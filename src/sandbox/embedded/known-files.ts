import type { FileChange } from '../sandbox.ts';

/** The files as the page last saw them, from which a crashed frame is filled again. */
export class KnownFiles {
  #nodes = new Map<string, NonNullable<FileChange['node']>>();
  #folders = new Set<string>();

  reset(files: FileChange[]): void {
    this.#nodes.clear();
    this.#folders.clear();
    this.record(files);
  }

  record(changes: FileChange[]): void {
    for (const { path, node } of changes) {
      if (node?.kind !== 'folder' && this.#folders.delete(path)) this.#forgetBelow(path);
      if (!node) {
        this.#nodes.delete(path);
        continue;
      }
      this.#nodes.set(path, node);
      for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) {
        this.#nodes.set(path.slice(0, end), { kind: 'folder' });
        this.#folders.add(path.slice(0, end));
      }
    }
  }

  all(): FileChange[] {
    return [...this.#nodes].map(([path, node]) => ({ path, node }));
  }

  #forgetBelow(folder: string): void {
    for (const path of this.#nodes.keys()) if (path.startsWith(`${folder}/`)) this.#nodes.delete(path);
  }
}
