import type { Call, Tool } from '../call.ts';
import { Failure, systemError } from '../errors.ts';
import { isFolder, orMissing, type Stat, walk } from '../files.ts';
import { type Options, parseOptions } from '../options.ts';
import { baseName, folderOf, isWithin, joinPath, relativePath } from '../paths.ts';
import { isDevice } from '../streams.ts';
import { parseDate } from './date.ts';
import { parseSize } from './slices.ts';

function required(operands: string[]): string[] {
  if (operands.length === 0) throw new Failure('missing operand');
  return operands;
}

async function requireParent(call: Call, name: string): Promise<void> {
  if (!(await call.fs.stat(folderOf(call.path(name)))).isDirectory) throw systemError('ENOTDIR');
}

const lookAt = (call: Call, name: string): Promise<Stat | undefined> =>
  orMissing(call.fs.lstat(call.path(name)));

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

/** Pairs each source of cp, mv or ln with its destination. */
async function pairsOf(
  call: Call,
  options: Options,
  nameIn = baseName,
): Promise<[from: string, to: string][]> {
  const sources = [...required(options.operands)];
  const target = options.get('t') ?? sources.pop() ?? '';
  if (sources.length === 0) throw new Failure(`missing destination file operand after '${target}'`);
  const intoFolder = !options.has('T') && (await isFolder(call.fs, call.path(target)));
  if (!intoFolder && (sources.length > 1 || options.has('t')))
    throw new Failure(`target '${target}' is not a directory`);
  return sources.map((source) => [source, intoFolder ? joinPath(target, nameIn(source)) : target]);
}

/** Visits the pairs that make sense, and complains of the others. */
async function eachTransfer(
  call: Call,
  verb: string,
  pairs: [string, string][],
  transfer: (from: string, to: string) => Promise<void>,
): Promise<void> {
  for (const [from, to] of pairs) {
    const source = from === '' ? undefined : await lookAt(call, from);
    if (!source && !isDevice(from)) await call.complain(`cannot stat '${from}': No such file or directory`);
    else if (call.path(from) === call.path(to))
      await call.complain(`'${from}' and '${to}' are the same file`);
    else if (isWithin(call.path(from), call.path(to)))
      await call.complain(`cannot ${verb} '${from}' into itself, '${to}'`);
    else if (to.endsWith('/') && !source?.isDirectory)
      await call.complain(`cannot ${verb} '${from}' to '${to}': Not a directory`);
    else await call.attempt(`cannot ${verb} '${from}' to '${to}'`, () => transfer(from, to));
  }
}

async function isSpared(call: Call, options: Options, from: string, to: string): Promise<boolean> {
  const existing = options.has('n', 'u') && (await lookAt(call, to));
  return !!existing && (options.has('n') || existing.mtime >= (await call.fs.stat(call.path(from))).mtime);
}

const TRANSFER_OPTIONS = 'f|force n|no-clobber u|update v|verbose t|target-directory= T|no-target-directory';

const cp: Tool = async (call) => {
  const { fs } = call;
  const options = parseOptions(
    call.args,
    `${TRANSFER_OPTIONS} r|R|recursive a|archive p preserve=? L|dereference P|d|no-dereference parents`,
  );
  const keeps = options.has('a', 'p', 'preserve');
  const follow = options.has('L') || !options.has('r', 'a', 'P') ? 'all' : undefined;
  const pairs = await pairsOf(call, options, options.has('parents') ? (source) => source : baseName);
  await eachTransfer(call, 'copy', pairs, async (from, to) => {
    if (isDevice(from) || isDevice(to)) return call.write(to, await call.read(from));
    if (!options.has('r', 'a') && (await isFolder(fs, call.path(from))))
      return call.complain(`-r not specified; omitting directory '${from}'`);
    if (options.has('parents')) await fs.mkdir(folderOf(call.path(to)), { recursive: true });
    await requireParent(call, to);
    await walk(fs, call.cwd, from, {
      follow,
      async enter({ path, shown, kind, depth }) {
        const name = depth === 0 ? to : joinPath(to, relativePath(call.path(from), path));
        const [target, existing] = [call.path(name), await lookAt(call, name)];
        if (kind === 'folder' ? existing?.isDirectory : await isSpared(call, options, path, name)) return;
        if (options.has('v')) await call.print(`'${shown}' -> '${name}'\n`);
        if (kind === 'folder') await fs.mkdir(target);
        else if (kind === 'symlink') {
          if (existing) await fs.rm(target);
          await fs.symlink(await fs.readlink(path), target);
        } else {
          const { mode, mtime } = await fs.stat(path);
          await call.write(target, await fs.readFileBuffer(path));
          if (!existing || keeps) await fs.chmod(target, mode & 0o777);
          if (keeps) await fs.utimes(target, mtime, mtime);
        }
      },
    });
  });
};

const mv: Tool = async (call) => {
  const options = parseOptions(call.args, TRANSFER_OPTIONS);
  await eachTransfer(call, 'move', await pairsOf(call, options), async (from, to) => {
    if (await isSpared(call, options, from, to)) return;
    await requireParent(call, to);
    const [source, existing] = [await call.fs.lstat(call.path(from)), await lookAt(call, to)];
    if (existing && existing.isDirectory !== source.isDirectory)
      throw systemError(source.isDirectory ? 'ENOTDIR' : 'EISDIR');
    if (existing?.isDirectory) await removeEmptyFolder(call, call.path(to));
    await call.fs.mv(call.path(from), call.path(to));
    if (options.has('v')) await call.print(`renamed '${from}' -> '${to}'\n`);
  });
};

const ln: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    's|symbolic f|force n|no-dereference r|relative v|verbose t|target-directory= T|no-target-directory',
  );
  if (!options.has('s')) throw new Failure('hard links are not supported in this sandbox; use ln -s, or cp');
  if (options.operands.length === 1 && !options.has('t')) options.operands.push('.');
  if (options.has('n') && (await lookAt(call, options.operands.at(-1) ?? '.'))?.isSymbolicLink)
    options.list.push(['T', '']);
  for (const [from, to] of await pairsOf(call, options)) {
    await call.attempt(`failed to create symbolic link '${to}'`, async () => {
      await requireParent(call, to);
      if (await lookAt(call, to)) {
        if (!options.has('f')) throw systemError('EEXIST');
        await call.fs.rm(call.path(to));
      }
      await call.fs.symlink(
        options.has('r') ? relativePath(folderOf(call.path(to)), call.path(from)) : from,
        call.path(to),
      );
      if (options.has('v')) await call.print(`'${to}' -> '${from}'\n`);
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

export const FILE_CHANGE_TOOLS: Record<string, Tool> = {
  chmod,
  mkdir,
  rmdir,
  rm,
  cp,
  mv,
  ln,
  touch,
  truncate,
  mktemp,
};
