import type { Call, Tool } from '../../../shell/call.ts';
import { Failure, systemError } from '../../../shell/errors.ts';
import { isFolder, orMissing, walk } from '../../../shell/files.ts';
import { parseOptions } from '../../../shell/options.ts';
import { baseName, folderOf, joinPath } from '../../../shell/paths.ts';
import { parseDate } from '../date.ts';
import { lookAt, required, requireParent } from './operands.ts';
import { parseSize } from '../slices.ts';

/** Applies `755` or `u+x,go-w` to a mode. */
export function changeMode(mode: number, change: string, folder: boolean): number {
  if (/^[0-7]{1,4}$/.test(change)) return parseInt(change, 8);
  let result = mode & 0o777;
  for (const clause of change.split(',')) {
    const [, who, operations] = /^([ugoa]*)((?:[-+=][rwxX]*)+)$/.exec(clause) ?? [];
    if (who === undefined || !operations) throw new Failure(`invalid mode: '${change}'`);
    const mask = who
      ? [...who].reduce((bits, char) => bits | ({ u: 0o700, g: 0o070, o: 0o007 }[char] ?? 0o777), 0)
      : 0o755;
    for (const [operator, ...letters] of operations.match(/[-+=]\w*/g) ?? []) {
      const values: Record<string, number> = {
        r: 0o444,
        w: 0o222,
        x: 0o111,
        X: folder || result & 0o111 ? 0o111 : 0,
      };
      const bits = letters.reduce((sum, letter) => sum | (values[letter] ?? 0), 0) & mask;
      result = operator === '-' ? result & ~bits : (operator === '=' ? result & ~mask : result) | bits;
    }
  }
  return result;
}

const chmod: Tool = async (call) => {
  const removal = call.args.find((arg) => /^-[rwx]+$/.test(arg));
  const options = parseOptions(
    call.args.filter((arg) => arg !== removal),
    'R|recursive',
  );
  const [change = '', ...names] = removal ? [removal, ...options.operands] : options.operands;
  changeMode(0, change, false);
  for (const name of required(names)) {
    await call.attempt(`cannot access '${name}'`, () =>
      walk(call.fs, call.cwd, name, {
        follow: 'start',
        async enter({ path, kind }) {
          if (kind !== 'symlink')
            await call.fs.chmod(
              await call.fs.realpath(path),
              changeMode((await call.fs.stat(path)).mode, change, kind === 'folder'),
            );
          return options.has('R') ? undefined : 'skip';
        },
      }),
    );
  }
};

const mkdir: Tool = async (call) => {
  const options = parseOptions(call.args, 'p|parents v|verbose m|mode=');
  async function make(name: string): Promise<void> {
    if (options.has('p') && (await isFolder(call.fs, call.path(name)))) return;
    if (await lookAt(call, name)) throw systemError('EEXIST');
    if (options.has('p') && !(await lookAt(call, folderOf(name)))) await make(folderOf(name));
    await requireParent(call, name);
    await call.fs.mkdir(call.path(name));
    if (options.has('v')) await call.print(`mkdir: created directory '${name}'\n`);
  }
  for (const name of required(options.operands)) {
    await call.attempt(`cannot create directory ‘${name}’`, async () => {
      await make(name);
      for (const mode of options.all('m'))
        await call.fs.chmod(call.path(name), changeMode(0o777, mode, true));
    });
  }
};

export async function removeEmptyFolder(call: Call, path: string): Promise<void> {
  if (!(await call.fs.lstat(path)).isDirectory) throw systemError('ENOTDIR');
  if ((await call.fs.readdir(path)).length > 0) throw systemError('ENOTEMPTY');
  await call.fs.rm(path, { recursive: true });
}

const rmdir: Tool = async (call) => {
  const options = parseOptions(call.args, 'p|parents ignore-fail-on-non-empty');
  async function remove(name: string): Promise<void> {
    if (options.has('ignore-fail-on-non-empty') && (await call.fs.readdir(call.path(name))).length > 0)
      return;
    await removeEmptyFolder(call, call.path(name));
    if (options.has('p') && !/^[./]$/.test(folderOf(name))) await remove(folderOf(name));
  }
  for (const name of required(options.operands))
    await call.attempt(`failed to remove '${name}'`, () => remove(name));
};

const rm: Tool = async (call) => {
  const options = parseOptions(call.args, 'r|R|recursive f|force d|dir v|verbose');
  for (const name of options.has('f') ? options.operands : required(options.operands)) {
    await call.attempt(`cannot remove '${name}'`, async () => {
      if (options.has('f') && (name === '' || !(await lookAt(call, name)))) return;
      const path = call.path(name);
      const { isDirectory } = await call.fs.lstat(path);
      if (isDirectory && !options.has('r', 'd')) throw systemError('EISDIR');
      if (/^\.\.?$/.test(baseName(name)) || path === '/')
        throw new Failure("refusing to remove '.', '..' or '/'");
      if (options.has('v')) {
        await walk(call.fs, call.cwd, name, {
          leave: ({ shown, kind }) =>
            call.print(`removed ${kind === 'folder' ? 'directory ' : ''}'${shown}'\n`),
        });
      }
      await (isDirectory && !options.has('r')
        ? removeEmptyFolder(call, path)
        : call.fs.rm(path, { recursive: true }));
    });
  }
};

const touch: Tool = async (call) => {
  const options = parseOptions(call.args, 'c|no-create a m d|date= t= r|reference=');
  const stamp = options
    .get('t')
    ?.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(?:\.(\d\d))?$/, '$1-$2-$3 $4:$5:$6')
    .replace(/:$/, '');
  const [given, reference] = [options.get('d') ?? stamp, options.get('r')];
  const base = reference === undefined ? new Date() : (await call.fs.stat(call.path(reference))).mtime;
  const time = given === undefined ? base : parseDate(given, base);
  for (const name of required(options.operands)) {
    await call.attempt(`cannot touch '${name}'`, async () => {
      const exists = await lookAt(call, name);
      if (!exists && options.has('c')) return;
      if (!exists) await call.write(name, '');
      await call.fs.utimes(call.path(name), time, time);
    });
  }
};

const truncate: Tool = async (call) => {
  const options = parseOptions(call.args, 's|size=');
  const size = options.get('s');
  if (size === undefined) throw new Failure("you must specify '--size'");
  for (const name of required(options.operands)) {
    const before = (await orMissing(call.read(name))) ?? new Uint8Array();
    const length = /^[-+]/.test(size)
      ? before.length + parseSize(size) * (size.startsWith('-') ? -1 : 1)
      : parseSize(size);
    const after = new Uint8Array(Math.max(0, length));
    after.set(before.subarray(0, after.length));
    await call.write(name, after);
  }
};

const mktemp: Tool = async (call) => {
  const options = parseOptions(call.args, 'd|directory u|dry-run q|quiet t p= tmpdir=? suffix=');
  const [template] = options.operands;
  if (template !== undefined && !template.includes('XXX'))
    throw new Failure(`too few X's in template ‘${template}’`);
  const inTemp = template === undefined || options.has('t', 'tmpdir');
  const folder = options.get('p') || options.get('tmpdir') || (inTemp ? call.env.TMPDIR || '/tmp' : '');
  const random = (marks: string): string =>
    marks.replace(/X/g, () => Math.floor(Math.random() * 36).toString(36));
  const name = joinPath(
    folder,
    (template ?? 'tmp.XXXXXXXXXX').replace(/X{3,}(?=[^X]*$)/, random) + (options.get('suffix') ?? ''),
  );
  if (!options.has('u')) await (options.has('d') ? call.fs.mkdir(call.path(name)) : call.write(name, ''));
  await call.printLines([name]);
};

export const FILE_CHANGE_TOOLS = {
  chmod,
  mkdir,
  rmdir,
  rm,
  touch,
  truncate,
  mktemp,
} satisfies Record<string, Tool>;
