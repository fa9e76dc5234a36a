import type { Call, Tool } from '../../../shell/call.ts';
import { Failure, systemError } from '../../../shell/errors.ts';
import { isFolder, walk } from '../../../shell/files.ts';
import { type Options, parseOptions } from '../../../shell/options.ts';
import { baseName, folderOf, isWithin, joinPath, relativePath } from '../../../shell/paths.ts';
import { isDevice } from '../../../shell/streams.ts';
import { removeEmptyFolder } from './changes.ts';
import { lookAt, required, requireParent } from './operands.ts';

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

export const TRANSFER_TOOLS = { cp, mv, ln } satisfies Record<string, Tool>;
