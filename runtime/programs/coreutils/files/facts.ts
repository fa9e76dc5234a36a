import type { Call, Tool } from '../../../shell/call.ts';
import { Failure, systemError } from '../../../shell/errors.ts';
import { entriesOf, orMissing, type Stat, walk } from '../../../shell/files.ts';
import { fillFormat, formatTime, humanSize, pad, unescape } from '../../../shell/format.ts';
import { globRegex } from '../../../shell/glob.ts';
import { parseOptions } from '../../../shell/options.ts';
import { baseName, folderOf, joinPath, relativePath, resolvePath } from '../../../shell/paths.ts';
import { plural } from '../../../shell/text.ts';

const BLOCK = 4096;

export const sizeOf = (stat: Stat): number => (stat.isDirectory ? BLOCK : stat.size);

/** The room it would take on an ordinary disk. */
export const usageOf = (stat: Stat): number =>
  stat.isSymbolicLink ? 0 : Math.ceil(sizeOf(stat) / BLOCK) * BLOCK;

export function modeText(stat: Stat): string {
  if (stat.isSymbolicLink) return 'lrwxrwxrwx';
  return (
    (stat.isDirectory ? 'd' : '-') +
    [...'rwxrwxrwx'].map((letter, bit) => (stat.mode & (0o400 >> bit) ? letter : '-')).join('')
  );
}

function statField(letter: string, name: string, stat: Stat): string {
  const kind = stat.isSymbolicLink
    ? 'symbolic link'
    : stat.isDirectory
      ? 'directory'
      : stat.size
        ? 'regular file'
        : 'regular empty file';
  if ('xyzw'.includes(letter)) return formatTime('%F %T.%N %z', stat.mtime);
  if ('XYZW'.includes(letter)) return formatTime('%s', stat.mtime);
  const fields: Record<string, string | number> = {
    n: name,
    N: `'${name}'`,
    s: sizeOf(stat),
    a: (stat.mode & 0o777).toString(8),
    A: modeText(stat),
    F: kind,
    b: usageOf(stat) / 512,
    B: 512,
    h: 1,
    u: 1000,
    g: 1000,
    U: 'user',
    G: 'user',
  };
  if (fields[letter] === undefined) throw new Failure(`unsupported format %${letter}`);
  return String(fields[letter]);
}

const stat: Tool = async (call) => {
  const options = parseOptions(call.args, 'c|format= printf= L|dereference');
  const whole =
    '  File: %n\n  Size: %-10s\tBlocks: %-10b %F\nAccess: (0%a/%A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)\nModify: %y';
  const format = options.has('printf')
    ? unescape(options.get('printf') ?? '', 'printf')
    : `${options.get('c') ?? whole}\n`;
  if (options.operands.length === 0) throw new Failure('missing operand');
  for (const name of options.operands) {
    await call.attempt(`cannot statx '${name}'`, async () => {
      const found = await call.fs[options.has('L') ? 'stat' : 'lstat'](call.path(name));
      await call.print(
        fillFormat(
          format,
          (conversion) => pad(statField(conversion.type, name, found), conversion),
          () => 0,
        ),
      );
    });
  }
};

const du: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    'a|all s|summarize h|human-readable c|total b|bytes k m d|max-depth= apparent-size exclude=',
  );
  const maxDepth = options.has('s') ? 0 : (options.integer('d') ?? Infinity);
  const excluded = options.all('exclude').map((pattern) => globRegex(pattern));
  const isExcluded = (...names: string[]): boolean =>
    excluded.some((regex) => names.some((name) => regex.test(name)));
  const unit = options.has('b') ? 1 : options.has('m') ? 2 ** 20 : 1024;
  const report = (size: number, name: string): Promise<void> =>
    call.print(`${options.has('h') ? humanSize(size) : Math.ceil(size / unit)}\t${name}\n`);
  const sums = [0];
  for (const start of options.operands.length > 0 ? options.operands : ['.']) {
    await call.attempt(`cannot access '${start}'`, () =>
      walk(call.fs, call.cwd, start, {
        async enter({ name, shown }) {
          sums.push(0);
          return isExcluded(name, shown) ? 'skip' : undefined;
        },
        async leave({ path, name, shown, kind, depth }) {
          const size =
            (sums.pop() ?? 0) +
            (options.has('b', 'apparent-size') ? sizeOf : usageOf)(await call.fs.lstat(path));
          if (isExcluded(name, shown)) return;
          sums.push((sums.pop() ?? 0) + size);
          if (depth <= maxDepth && (depth === 0 || kind === 'folder' || options.has('a')))
            await report(size, shown);
        },
      }),
    );
  }
  if (options.has('c')) await report(sums[0] ?? 0, 'total');
};

const tree: Tool = async (call) => {
  const options = parseOptions(call.args, 'a d f F L= I= P= dirsfirst noreport charset=');
  const matcher = (key: string): RegExp => globRegex(`@(${options.all(key).join('|')})`);
  const counts = { folders: 0, files: 0 };
  async function branch(folder: string, indent: string, depth: number): Promise<void> {
    const entries = (await entriesOf(call.fs, call.path(folder))).filter(({ name, kind }) => {
      if ((name.startsWith('.') && !options.has('a')) || matcher('I').test(name)) return false;
      return kind === 'folder' || (!options.has('d') && (!options.has('P') || matcher('P').test(name)));
    });
    if (options.has('dirsfirst'))
      entries.sort((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder'));
    for (const [index, { name, kind }] of entries.entries()) {
      const [path, isLast] = [joinPath(folder, name), index === entries.length - 1];
      const suffix =
        kind === 'symlink'
          ? ` -> ${await call.fs.readlink(call.path(path))}`
          : kind === 'folder' && options.has('F')
            ? '/'
            : '';
      await call.print(`${indent}${isLast ? '└' : '├'}── ${options.has('f') ? path : name}${suffix}\n`);
      counts[kind === 'folder' ? 'folders' : 'files']++;
      if (kind === 'folder' && depth < (options.integer('L') ?? Infinity))
        await branch(path, indent + (isLast ? '    ' : '│   '), depth + 1);
    }
  }
  for (const start of options.operands.length > 0 ? options.operands : ['.']) {
    await call.printLines([start]);
    counts.folders++;
    await call.attempt(start, () => branch(start, '', 1), 2);
  }
  const folders = `${counts.folders} ${counts.folders === 1 ? 'directory' : 'directories'}`;
  if (!options.has('noreport'))
    await call.print(`\n${folders}${options.has('d') ? '' : `, ${plural(counts.files, 'file')}`}\n`);
};

/** Follows every symlink. `mayLack` says how many of the last parts need not exist. */
async function canonical(call: Call, path: string, mayLack: number): Promise<string> {
  const real = await orMissing(call.fs.realpath(path));
  if (real !== undefined) return real;
  if (mayLack === 0) throw systemError('ENOENT');
  return resolvePath(await canonical(call, folderOf(path), mayLack - 1), baseName(path));
}

const realpath: Tool = async (call) => {
  const options = parseOptions(call.args, 'e m s|no-symlinks relative-to=');
  const base = options.get('relative-to');
  for (const name of options.operands) {
    await call.attempt(name, async () => {
      const path = options.has('s')
        ? call.path(name)
        : await canonical(call, call.path(name), options.has('e') ? 0 : options.has('m') ? Infinity : 1);
      await call.printLines([
        base === undefined
          ? path
          : relativePath(await canonical(call, call.path(base), Infinity), path) || '.',
      ]);
    });
  }
};

const readlink: Tool = async (call) => {
  const options = parseOptions(call.args, 'f|canonicalize e m n');
  const mayLack = options.has('e') ? 0 : options.has('m') ? Infinity : 1;
  for (const name of options.operands) {
    const target = await orMissing(
      options.has('f', 'e', 'm')
        ? canonical(call, call.path(name), mayLack)
        : call.fs.readlink(call.path(name)),
    );
    if (target === undefined) call.status = 1;
    else await call.print(target + (options.has('n') ? '' : '\n'));
  }
};

export const FILE_FACT_TOOLS = {
  stat,
  du,
  tree,
  realpath,
  readlink,
  async basename(call) {
    const options = parseOptions(call.args, 'a|multiple s|suffix=', { stopAtOperand: true });
    const many = options.has('a', 's');
    if (options.operands.length === 0 || (!many && options.operands.length > 2))
      throw new Failure('needs a name and at most one suffix; for several names use -a');
    const suffix = (many ? options.get('s') : options.operands[1]) ?? '';
    const names = options.operands.slice(0, many ? undefined : 1).map(baseName);
    await call.printLines(
      names.map((name) =>
        name !== suffix && name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name,
      ),
    );
  },
  async dirname(call) {
    const { operands } = parseOptions(call.args, '');
    if (operands.length === 0) throw new Failure('missing operand');
    await call.printLines(operands.map(folderOf));
  },
} satisfies Record<string, Tool>;
