import { exports as matchExports, imports as matchImports, type Package } from 'resolve.exports';
import { withoutBom } from '../../../../common/encodings.ts';
import type { Files } from '../../../files/files.ts';
import { parentOf } from '../../../files/paths.ts';
import { path } from '../builtins/path.ts';
import { TYPESCRIPT } from '../compile/compiler.ts';
import { codedError } from '../errors.ts';
import type { Program } from '../program.ts';

export type Manifest = Package & { type?: string; main?: string };

export interface Request {
  specifier: string;
  /** The file that asks. */
  parent: string;
  kind: 'import' | 'require';
  /** The extensions to try. An `import` has none, unless it is made from TypeScript. */
  extensions: string[];
  /** The node_modules folders to search, if not those above the parent. */
  folders?: string[];
  /** What `exports` maps are matched against, if a hook has chosen. */
  conditions?: string[];
}

interface Scope {
  folder: string;
  manifest: Manifest;
}

const TYPESCRIPT_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.json'];
const RELATIVE = /^(\/|\.\.?(\/|$))/;

export function nodeModulesPaths(from: string): string[] {
  const folders: string[] = [];
  for (let folder = from; folder !== '/'; folder = parentOf(folder))
    if (!folder.endsWith('/node_modules')) folders.push(`${folder}/node_modules`);
  return [...folders, '/node_modules'];
}

/** Node's two algorithms for finding a module's file, which differ in little. */
export class Resolver {
  readonly conditions: Record<Request['kind'], string[]>;
  readonly #files: Files;
  readonly #read: (file: string) => string;
  // As in Node, what was found once is not looked for again, and what was missing may yet appear.
  readonly #manifests = new Map<string, Manifest>();
  readonly #scopes = new Map<string, Scope | undefined>();
  readonly #realFiles = new Map<string, string>();
  readonly #answers = new Map<string, string>();

  constructor({ kernel, compiler }: Program, conditions: string[]) {
    this.#files = kernel.files;
    this.#read = (file) => compiler.texts.read(kernel, file);
    const common = ['module-sync', 'node-addons', ...conditions];
    this.conditions = { import: ['node', 'import', ...common], require: ['require', 'node', ...common] };
  }

  /** The real path, or undefined if there is no such file. Throws when a package forbids the request. */
  resolve(request: Request): string | undefined {
    const { specifier, parent, extensions, folders, conditions = this.conditions[request.kind] } = request;
    if (RELATIVE.test(specifier)) return this.#search(request);
    const key = [
      specifier,
      path.dirname(parent),
      TYPESCRIPT.test(parent),
      extensions,
      folders,
      conditions,
    ].join('\0');
    const found = this.#answers.get(key) ?? this.#search(request);
    if (found) this.#answers.set(key, found);
    return found;
  }

  /** What kind of module a file's name and package.json make it, in the words that loader hooks use. */
  declaredFormat(file: string): string | undefined {
    const [, letter, language] = /\.([cm]?)(js|ts|[jt]sx)$/.exec(file) ?? [];
    if (!language && path.extname(file)) return file.endsWith('.json') ? 'json' : undefined;
    const type = letter ? { c: 'commonjs', m: 'module' }[letter] : this.scope(file)?.manifest.type;
    if (language === undefined || language === 'js')
      return type === 'module' || type === 'commonjs' ? type : undefined;
    // Projects that compile their TypeScript to CommonJS write `import` in it all the same.
    return letter || type === 'module' ? `${type}-typescript` : 'typescript';
  }

  #search(given: Request): string | undefined {
    const fromTypeScript = TYPESCRIPT.test(given.parent);
    const own = RELATIVE.test(given.specifier) ? TYPESCRIPT_EXTENSIONS : ['.js', ...TYPESCRIPT_EXTENSIONS];
    const request = fromTypeScript
      ? { ...given, extensions: [...new Set([...own, ...given.extensions])] }
      : given;
    const { specifier, parent } = request;
    if (specifier.startsWith('#')) return this.#packageImport(request);
    if (!RELATIVE.test(specifier)) return this.#inPackage(request);
    const target = path.resolve(path.dirname(parent), specifier);
    const folderOnly = /(^|\/)\.{0,2}$/.test(specifier);
    const found =
      (!folderOnly && this.#asFile(target, request.extensions)) || this.#asFolder(target, request);
    // TypeScript has its files import each other by the names they will have once compiled.
    return (
      found ??
      (fromTypeScript ? this.#asFile(target.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), ['x']) : undefined)
    );
  }

  /** The nearest package.json above a file. */
  scope(file: string): Scope | undefined {
    const folder = path.dirname(file);
    if (folder === file || path.basename(folder) === 'node_modules') return undefined;
    if (!this.#scopes.has(folder)) {
      const manifest = this.#manifest(folder);
      this.#scopes.set(folder, manifest ? { folder, manifest } : this.scope(folder));
    }
    return this.#scopes.get(folder);
  }

  #inPackage(request: Request): string | undefined {
    const { specifier, parent } = request;
    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/s.exec(specifier) ?? [];
    const own = this.scope(parent);
    if (own?.manifest.name === name && own.manifest.exports)
      return this.#exported(own.folder, own.manifest, subpath, request);

    for (const modules of request.folders ?? nodeModulesPaths(path.dirname(parent))) {
      const folder = path.join(modules, name);
      const manifest = this.#manifest(folder);
      if (!manifest && !this.#files.find(modules)) continue;
      if (manifest?.exports) return this.#exported(folder, manifest, subpath, request);
      // Even an `import` finds a package's main file by the old rules.
      const rules =
        subpath || request.extensions.length > 0 ? request : { ...request, extensions: ['.js', '.json'] };
      const file = subpath.endsWith('/') ? undefined : this.#asFile(folder + subpath, request.extensions);
      const found = file ?? this.#asFolder(folder + subpath, rules);
      if (found) return found;
    }
    return undefined;
  }

  #exported(folder: string, manifest: Manifest, subpath: string, request: Request): string | undefined {
    const targets = this.#match(matchExports, manifest, `.${subpath}`, request);
    if (targets) return targets.map((target) => this.#file(path.join(folder, target))).find(Boolean);
    const what = subpath
      ? `Package subpath '.${subpath}' is not defined by "exports"`
      : 'No "exports" main defined';
    const by = request.kind === 'import' ? ` imported from ${request.parent}` : '';
    throw codedError(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `${what} in ${folder}/package.json${by}`);
  }

  #packageImport(request: Request): string | undefined {
    const { specifier, parent } = request;
    const scope = this.scope(parent);
    const target = scope && this.#match(matchImports, scope.manifest, specifier, request)?.[0];
    if (scope && target && !target.startsWith('#')) {
      return this.resolve({
        ...request,
        specifier: target.startsWith('.') ? path.join(scope.folder, target) : target,
      });
    }
    if (request.kind === 'require' && !scope?.manifest.imports) return undefined;
    const where = scope ? ` in package ${scope.folder}/package.json` : '';
    const message = `Package import specifier "${specifier}" is not defined${where} imported from ${parent}`;
    throw codedError(TypeError, 'ERR_PACKAGE_IMPORT_NOT_DEFINED', message);
  }

  #match(
    match: typeof matchExports | typeof matchImports,
    manifest: Manifest,
    entry: string,
    { kind, conditions = this.conditions[kind] }: Request,
  ): string[] | undefined {
    try {
      return match(manifest, entry, { unsafe: true, conditions: [...conditions] }) || undefined;
    } catch {
      return undefined;
    }
  }

  #asFile(target: string, extensions: string[]): string | undefined {
    for (const extension of ['', ...extensions]) {
      const found = this.#file(target + extension);
      if (found) return found;
    }
    return undefined;
  }

  #asFolder(folder: string, { extensions }: Request): string | undefined {
    if (extensions.length === 0) return undefined;
    const index = (inside: string): string | undefined =>
      this.#asFile(path.join(inside, 'index'), extensions);
    const main = this.#manifest(folder)?.main;
    const target = typeof main === 'string' && main !== '' ? path.resolve(folder, main) : undefined;
    return (target && (this.#asFile(target, extensions) ?? index(target))) ?? index(folder);
  }

  #file(target: string): string | undefined {
    const known = this.#realFiles.get(target);
    if (known) return known;
    const found = this.#files.find(target);
    if (found?.inode.kind !== 'file') return undefined;
    this.#realFiles.set(target, found.path);
    return found.path;
  }

  #manifest(folder: string): Manifest | undefined {
    const known = this.#manifests.get(folder);
    const file = known ? undefined : this.#file(`${folder}/package.json`);
    if (!file) return known;
    const text = withoutBom(this.#read(file));
    try {
      const manifest = Object(JSON.parse(text)) as Manifest;
      this.#manifests.set(folder, manifest);
      return manifest;
    } catch (error) {
      const message = `Invalid package config ${folder}/package.json. ${(error as Error).message}`;
      throw codedError(Error, 'ERR_INVALID_PACKAGE_CONFIG', message);
    }
  }
}
