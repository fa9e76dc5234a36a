import { gzip as compress } from 'pako';
import type { Call, Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { orMissing, walk, writeWithFolders } from '../../shell/files.ts';
import { formatTime } from '../../shell/format.ts';
import { globRegex } from '../../shell/glob.ts';
import { gunzip, isGzip } from '../../shell/gunzip.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { folderOf, isWithin, resolvePath } from '../../shell/paths.ts';
import { leadsOutside, readTar, type TarEntry, writeTar } from '../../shell/tar.ts';
import { modeText } from './files/facts.ts';

const TAR_OPTIONS =
  'c|create x|extract t|list f|file= z|gzip a v|verbose C|directory= O|to-stdout p exclude= strip-components=';

/** In `tar czf out.tgz src` the first word is options, though it has no dash. */
function withDashes([first = '', ...rest]: string[]): string[] {
  if (first.startsWith('-')) return [first, ...rest];
  return [
    ...[...first].flatMap((letter) =>
      'fC'.includes(letter) ? [`-${letter}`, rest.shift() ?? ''] : `-${letter}`,
    ),
    ...rest,
  ];
}

async function create(
  call: Call,
  options: Options,
  base: string,
  excluded: (name: string) => boolean,
): Promise<void> {
  if (options.operands.length === 0) throw new Failure('Cowardly refusing to create an empty archive', 2);
  const file = options.get('f') ?? '-';
  const entries: TarEntry[] = [];
  for (const start of options.operands) {
    await call.attempt(
      `${start}: Cannot stat`,
      () =>
        walk(call.fs, base, start, {
          async enter({ path, shown, kind }) {
            if (excluded(shown) || path === call.path(file)) return 'skip';
            const { mode, mtime } = await call.fs.lstat(path);
            const name = shown.replace(/^(\/|\.\.\/)+|\/$/g, '') + (kind === 'folder' ? '/' : '');
            const bytes = kind === 'file' ? await call.fs.readFileBuffer(path) : new Uint8Array();
            entries.push({
              name,
              kind,
              mode: mode & 0o777,
              mtime,
              bytes,
              target: kind === 'symlink' ? await call.fs.readlink(path) : '',
            });
            return (
              options.has('v') && (file === '-' ? call.printError(`${name}\n`) : call.print(`${name}\n`))
            );
          },
        }),
      2,
    );
  }
  const compressed = options.has('z') || (options.has('a') && file.endsWith('gz'));
  await call.write(
    file === '-' ? '/dev/stdout' : file,
    compressed ? compress(writeTar(entries)) : writeTar(entries),
  );
}

async function extract({ fs }: Call, entry: TarEntry, base: string, strip: number): Promise<void> {
  const name = entry.name.split('/').filter(Boolean).slice(strip).join('/');
  if (leadsOutside(entry.name)) throw new Failure("Member name contains '..'");
  if (entry.kind === 'other') throw new Failure('hard links and devices are not supported in this sandbox');
  if (name === '') return;
  const path = resolvePath(base, name);
  if (entry.kind === 'folder') return fs.mkdir(path, { recursive: true });
  await fs.mkdir(folderOf(path), { recursive: true });
  if (!isWithin(await fs.realpath(base), await fs.realpath(folderOf(path))))
    throw new Failure('a symlink leads it outside the folder');
  if (await orMissing(fs.lstat(path))) await fs.rm(path);
  if (entry.kind === 'symlink') return fs.symlink(entry.target, path);
  await writeWithFolders(fs, path, entry.bytes);
  await fs.chmod(path, entry.mode);
  await fs.utimes(path, entry.mtime, entry.mtime);
}

export const tar: Tool = async (call) => {
  const options = parseOptions(withDashes(call.args), TAR_OPTIONS, { status: 2 });
  const base = call.path(options.get('C') ?? '.');
  if (!(await orMissing(call.fs.stat(base))))
    throw new Failure(`${options.get('C')}: Cannot open: No such file or directory`, 2);
  const patterns = options.all('exclude').map((pattern) => globRegex(`?(*/)${pattern}?(/*)`));
  const excluded = (name: string): boolean => patterns.some((regex) => regex.test(name));
  if (options.has('c')) return create(call, options, base, excluded);
  if (!options.has('x', 't')) throw new Failure('You must specify one of -c, -t or -x', 2);
  const archive = await orMissing(call.read(options.get('f') ?? '-'));
  if (!archive) throw new Failure(`${options.get('f')}: Cannot open: No such file or directory`, 2);
  const entries = readTar(isGzip(archive) ? gunzip(archive) : archive);
  for (const entry of entries) {
    const { name, kind, mode, mtime, bytes } = entry;
    if (
      excluded(name) ||
      (options.operands.length > 0 && !options.operands.some((member) => isWithin(member, name)))
    )
      continue;
    const stat = {
      mode,
      mtime,
      size: 0,
      isFile: kind === 'file',
      isDirectory: kind === 'folder',
      isSymbolicLink: kind === 'symlink',
    };
    const details =
      options.has('t') && options.has('v')
        ? `${modeText(stat)} user/user ${String(bytes.length).padStart(9)} ${formatTime('%F %R', mtime)} `
        : '';
    if (options.has('t', 'v')) await call.printLines([details + name]);
    if (options.has('x'))
      await call.attempt(
        name,
        () =>
          options.has('O')
            ? call.print(bytes)
            : extract(call, entry, base, options.integer('strip-components') ?? 0),
        2,
      );
  }
  for (const member of options.operands)
    if (!entries.some(({ name }) => isWithin(member, name)))
      await call.complain(`${member}: Not found in archive`, 2);
};

/** Also gunzip and zcat. */
export const gzip: Tool = async (call) => {
  const options = parseOptions(call.args, 'c|stdout d|decompress k|keep f|force t|test n q|quiet best fast', {
    number: 'level',
  });
  const unpacks = call.name !== 'gzip' || options.has('d', 't');
  for (const name of options.operands.length > 0 ? options.operands : ['-']) {
    await call.attempt(name, async () => {
      const result = unpacks ? gunzip(await call.read(name)) : compress(await call.read(name));
      if (options.has('t')) return;
      if (options.has('c') || call.name === 'zcat' || name === '-') return call.print(result);
      const target = unpacks ? name.replace(/\.gz$/, '').replace(/\.tgz$/, '.tar') : `${name}.gz`;
      if (target === name) throw new Failure('unknown suffix');
      if (!options.has('f') && (await orMissing(call.fs.lstat(call.path(target)))))
        throw new Failure(`${target} already exists; not overwritten`);
      await call.write(target, result);
      if (!options.has('k')) await call.fs.rm(call.path(name));
    });
  }
};
