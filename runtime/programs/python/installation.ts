import { unzipSync } from 'fflate';
import { concat } from '../../../common/bytes.ts';
import { PYTHON_PREFIX } from '../../../common/python-paths.ts';
import { FileSystem } from '../../files/file-system.ts';
import type { Files } from '../../files/files.ts';
import { Volume } from '../../files/volume.ts';
import { decode, encode } from '../../kernel/bytes.ts';
import { systemError } from '../../kernel/system-error.ts';
import type { EmscriptenFactory } from './emscripten.ts';
import type { Program } from './interpreter.ts';
import { BYTECODE_FOLDER, INSTALLED_AT, STANDARD_LIBRARY } from './layout.ts';
import library from 'virtual:python-library';

const TOOL_FOLDERS = ['/usr/bin', '/bin'];

/** Python as it is installed in one worker: the program, and the files under /usr. */
export class Installation {
  readonly program: Program;
  readonly #volume = new Volume();

  private constructor(program: Program) {
    this.program = program;
  }

  /** From the archive that build/python.ts makes. */
  static async unpack(archive: Uint8Array): Promise<Installation> {
    const inflated = new Blob([archive as BlobPart]).stream().pipeThrough(new DecompressionStream('gzip'));
    const {
      'python.wasm': wasm,
      'python.js': script,
      ...sources
    } = unzipSync(new Uint8Array(await new Response(inflated).arrayBuffer()));
    const compiling = WebAssembly.compile(wasm as BufferSource);
    const factory = new Function(
      `${decode(script as Uint8Array)};return emscripten.default`,
    )() as EmscriptenFactory;
    const installation = new Installation({ factory, module: await compiling });
    installation.#install(sources);
    return installation;
  }

  /** The shell's tools are not files. Here they are, so that `shutil.which` and `subprocess` find them. */
  filesWith(tools: string[]): Files {
    for (const path of TOOL_FOLDERS.flatMap((folder) => tools.map((name) => `${folder}/${name}`)))
      if (!this.#volume.get(path)) this.#put(path, new Uint8Array(), 0o755);
    return new FileSystem(this.#volume, {
      check({ path }) {
        // The first few modules are imported before Python has been told where bytecode goes.
        if (!path.startsWith(BYTECODE_FOLDER) && !path.includes('/__pycache__')) throw systemError('EROFS');
      },
    });
  }

  /** See library/README.md for what its three folders are. */
  #install(sources: Record<string, Uint8Array>): void {
    const settings = `PREFIX = '${PYTHON_PREFIX}'\nBYTECODE_FOLDER = '${BYTECODE_FOLDER}'\n`;
    for (const [name, text] of Object.entries({ ...library, '_sandbox/__init__.py': settings })) {
      const path = name.replace(/^(additions|modules)\//, '');
      const before = name.startsWith('additions/') ? [sources[path] as Uint8Array, encode('\n\n')] : [];
      sources[path] = concat([...before, encode(text)]);
    }
    for (const [path, bytes] of Object.entries(sources))
      this.#put(`${path.endsWith('.pyc') ? BYTECODE_FOLDER : ''}${STANDARD_LIBRARY}/${path}`, bytes, 0o644);
    for (const path of [`${STANDARD_LIBRARY}/lib-dynload`, '/dev'])
      this.#volume.apply({ op: 'put', path, entry: { kind: 'folder', mode: 0o755, mtimeMs: INSTALLED_AT } });
  }

  #put(path: string, bytes: Uint8Array, mode: number): void {
    this.#volume.apply({ op: 'put', path, entry: { kind: 'file', bytes, mode, mtimeMs: INSTALLED_AT } });
  }
}
