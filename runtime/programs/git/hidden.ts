import { orMissing, readTextIfThere } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { joinPath } from '../../shell/paths.ts';
import { splitLines } from '../../shell/text.ts';
import type { Blob, Snapshot } from './index-file.ts';
import { admittedPath, OWN_FILES, sharedVersion } from './own-files.ts';

export const WITHHELD = 'it is withheld as a possible secret';
export const DENIED = "the project's rules deny reading it";

interface Repository {
  fs: ShellFs;
  root: string;
  store: { gitdir: string };
  index(): Promise<Snapshot>;
}

/** The contents that git must not show: those that are withheld, and those of paths that may not be read. */
export class Hidden {
  readonly #repo: Repository;
  #listed: Promise<Set<string>> | undefined;
  #deniedBlobs: Promise<Set<string>> | undefined;

  constructor(repo: Repository) {
    this.#repo = repo;
  }

  isDenied(path: string): boolean {
    return this.#repo.fs.readDenied?.(joinPath(this.#repo.root, path)) ?? false;
  }

  /** A withheld blob is not in the repository at all. */
  async isWithheld(oid: string, path = ''): Promise<boolean> {
    const listed = await this.#list();
    return listed.has(oid) || listed.has(sharedVersion(oid, path));
  }

  /** Until then, a file at a withheld path is one that the agent made, and not a change to the user's. */
  async isAdmitted(path: string): Promise<boolean> {
    return (await this.#list()).has(admittedPath(path));
  }

  async withholdsAny(): Promise<boolean> {
    return (await this.#list()).size > 0;
  }

  #list(): Promise<Set<string>> {
    const { fs, store } = this.#repo;
    return (this.#listed ??= readTextIfThere(fs, `${store.gitdir}/${OWN_FILES.withheld}`).then(
      (text) => new Set(splitLines(text ?? '')),
    ));
  }

  /** Why one of these versions of a file cannot be shown, if it cannot. */
  async reason(paths: string[], ...blobs: (Blob | undefined)[]): Promise<string | undefined> {
    if (paths.some((path) => this.isDenied(path))) return DENIED;
    for (const { oid } of blobs.flatMap((blob) => blob ?? [])) {
      if (await this.isWithheld(oid, paths[0])) return WITHHELD;
      if ((await (this.#deniedBlobs ??= this.#findDeniedBlobs())).has(oid)) return DENIED;
    }
    return undefined;
  }

  /** So that a denied file does not show under a name that it had before. */
  async #findDeniedBlobs(): Promise<Set<string>> {
    const [denied, readable] = [new Set<string>(), new Set<string>()];
    const index = this.#repo.fs.readDenied && (await orMissing(this.#repo.index()));
    for (const [path, { oid }] of index ?? []) (this.isDenied(path) ? denied : readable).add(oid);
    return new Set([...denied].filter((oid) => !readable.has(oid)));
  }
}
