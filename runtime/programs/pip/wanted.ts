import { readableText } from '../../../common/encodings.ts';
import { normalName } from '../../../common/python-names.ts';
import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { isFolder, orMissing } from '../../shell/files.ts';
import { baseName, folderOf, joinPath, resolvePath } from '../../shell/paths.ts';
import { readWheel } from './archives.ts';
import { buildArchive, buildFolder, NEEDS_COMPILER } from './build.ts';
import { Refusal, type Distribution } from './distribution.ts';
import { describeFile } from './platform.ts';
import { groupsOf, parsePyproject, type Pyproject } from './pyproject.ts';
import {
  extrasIn,
  isUrl,
  parseRequirement,
  refuseUrl,
  requirementsIn,
  type Requirement,
} from './requirement.ts';

const PROJECT_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const INDEX_OPTION =
  /^(-i|-f|--(index-url|extra-index-url|find-links|trusted-host|proxy|index|default-index)(=|$))/;
const INDEX_VARIABLE = /^(PIP|UV)_((EXTRA_|DEFAULT_)?INDEX(_URL)?|FIND_LINKS)$/;

/** Only the user chooses where the harness connects to. */
export function refuseIndexOptions(words: string[], env: Record<string, string> = {}): void {
  const given =
    words.find((word) => INDEX_OPTION.test(word)) ??
    Object.keys(env).find((name) => INDEX_VARIABLE.test(name));
  if (!given) return;
  throw new Failure(
    `${given.replace(/=.*/, '')} was refused, and nothing was installed. Only the user chooses the index, in Settings or with tabwright's --index-url.`,
  );
}

export async function isProject(call: Call, folder: string): Promise<boolean> {
  const names = (await orMissing(call.fs.readdir(folder))) ?? [];
  return PROJECT_FILES.some((name) => names.includes(name));
}

export const pyprojectIn = async (call: Call, folder: string): Promise<Pyproject> =>
  parsePyproject(await orMissing(call.fs.readFileBuffer(joinPath(folder, 'pyproject.toml'))));

/** What a command has been asked to install, gathered from its words and from the files that they name. */
export class Wanted {
  readonly roots: Requirement[] = [];
  readonly constraints: Requirement[] = [];
  readonly given: Distribution[] = [];
  /** Those of the roots that are left out, with a warning, if they cannot be had. */
  readonly optional = new Set<Requirement>();
  readonly warnings: string[] = [];
  #isLenient = false;
  readonly #call: Call;
  readonly #filesRead = new Set<string>();

  constructor(call: Call) {
    this.#call = call;
  }

  /** Whatever `add` adds is optional, and a line that cannot be used becomes a warning. */
  async ifPossible(add: () => Promise<unknown>): Promise<void> {
    const before = this.roots.length;
    this.#isLenient = true;
    await add().finally(() => (this.#isLenient = false));
    for (const root of this.roots.slice(before)) this.optional.add(root);
  }

  /** Requirements, or paths of projects and archives. `extras` are those of the project that lists them. */
  async add(lines: string[], extras: string[] = []): Promise<void> {
    for (const line of lines) {
      const isPath = /^\.|^[^;@]*\/|\.(whl|zip|tar\.gz)(\[.*\])?$/.test(line);
      await this.#attempt(async () =>
        isPath ? this.addPath(line, false) : this.roots.push(...requirementsIn([line], extras)),
      );
    }
  }

  async #attempt(add: () => Promise<unknown>): Promise<void> {
    try {
      await add();
    } catch (error) {
      if (!this.#isLenient || !(error instanceof Failure)) throw error;
      this.warnings.push(error.message);
    }
  }

  async addPath(line: string, editable: boolean): Promise<void> {
    if (isUrl(line)) refuseUrl(line);
    const [, path = '', extras] = /^(.*?)(?:\[([^[]*)\])?$/s.exec(line) ?? [];
    const found = await this.#build(this.#call.path(path), editable).catch((error: unknown) => {
      throw new Failure(`${path} cannot be installed: ${reasonOf(error).replace(/\.$/, '')}.`);
    });
    this.given.push(found);
    this.roots.push({ text: line, name: found.name, extras: extrasIn(extras), range: '' });
  }

  async addGroups(folder: string, names: string[]): Promise<void> {
    for (const name of names) {
      const lines = groupsOf(await pyprojectIn(this.#call, folder)).get(normalName(name));
      if (!lines) throw new Failure(`pyproject.toml has no dependency group named ${name}.`);
      await this.add(lines);
    }
  }

  async addFile(file: string, kind: 'requirements' | 'constraints' = 'requirements'): Promise<void> {
    if (isUrl(file)) refuseUrl(file);
    const path = this.#call.path(file);
    if (this.#filesRead.has(kind + path)) return;
    this.#filesRead.add(kind + path);
    const bytes = await this.#call.read(file).catch((error: unknown) => {
      throw new Failure(`Could not open requirements file ${file}: ${reasonOf(error)}`);
    });
    if (baseName(path) === 'pyproject.toml')
      return this.add(parsePyproject(bytes).project?.dependencies ?? []);

    const lines =
      readableText(bytes)
        .replace(/(^|\s)#.*/gm, '')
        .replace(/\\\r?\n/g, ' ')
        .match(/\S.*/g) ?? [];
    for (const line of lines.map((each) => each.trim())) {
      const [, option, value = ''] = /^(-\w|--[\w-]+)[\s=]*(.*)/.exec(line) ?? [];
      if (option) await this.#addOption(option, value.replace(/^(["'])(.*)\1$/, '$2'), folderOf(path));
      else await this.#addLine(line, kind);
    }
  }

  async #addLine(line: string, kind: 'requirements' | 'constraints'): Promise<void> {
    const [text = '', ...options] = line.split(/\s+(?=--)/);
    if (kind === 'constraints') return void this.constraints.push(...[parseRequirement(text) ?? []].flat());
    const before = this.roots.length;
    await this.add([text]);
    const hashes = options.flatMap((option) => /^--hash[= ]sha256:(\w+)/.exec(option)?.[1] ?? []);
    if (hashes.length > 0) for (const root of this.roots.slice(before)) root.hashes = hashes;
  }

  async #addOption(option: string, value: string, folder: string): Promise<void> {
    // pip-compile and pipenv write the default index into their files.
    if (/^(-i|--index-url)$/.test(option) && /^https:\/\/pypi\.org\/simple\/?$/.test(value)) return;
    refuseIndexOptions([option]);
    const file = isUrl(value) ? value : resolvePath(folder, value);
    if (/^(-r|--requirement)$/.test(option)) return this.addFile(file);
    if (/^(-c|--constraint)$/.test(option)) return this.addFile(file, 'constraints');
    if (/^(-e|--editable)$/.test(option)) return this.#attempt(() => this.addPath(value, true));
    if (!/^--(prefer-binary|no-binary|only-binary|require-hashes|pre)$/.test(option))
      throw new Failure(`${option} in a requirements file is not supported here.`);
  }

  async #build(path: string, editable: boolean): Promise<Distribution> {
    const call = this.#call;
    if (await isFolder(call.fs, path)) {
      if (await isProject(call, path)) return buildFolder(call, path, editable);
      throw new Refusal("neither 'setup.py' nor 'pyproject.toml' was found there");
    }
    const bytes = await call.fs.readFileBuffer(path);
    if (!path.endsWith('.whl')) return buildArchive(call, bytes, baseName(path).replace(/-\d.*/, ''));
    if (!describeFile(baseName(path))?.format) throw new Refusal(NEEDS_COMPILER);
    return readWheel(bytes);
  }
}
