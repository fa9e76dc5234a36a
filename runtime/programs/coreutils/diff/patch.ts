import type { Call, Tool } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { readTextIfThere, writeWithFolders } from '../../../shell/files.ts';
import { type Options, parseOptions } from '../../../shell/options.ts';
import { baseName, resolvePath } from '../../../shell/paths.ts';
import { encode, plural } from '../../../shell/text.ts';
import { applyHunks, type FilePatch, parsePatch, reversed } from './hunks.ts';

const OPTIONS = `p|strip= i|input= d|directory= o|output= R|reverse s|silent|quiet dry-run N|forward f|force t|batch u|unified b|backup F|fuzz=
  no-backup-if-mismatch`;

async function patchFile(call: Call, options: Options, patch: FilePatch): Promise<void> {
  const strip = options.integer('p');
  const [from, to] = [patch.from, patch.to].map(
    (name) => name && (strip === undefined ? baseName(name) : name.split(/\/+/).slice(strip).join('/')),
  );
  const pathOf = (name: string): string => resolvePath(call.path(options.get('d') ?? '.'), name);
  const say = (text: string): Promise<void> => call.print(options.has('s') ? '' : text);
  const save = async (name: string, text: string): Promise<void> =>
    options.has('dry-run') ? undefined : writeWithFolders(call.fs, pathOf(name), encode(text));
  if ([from, to].some((name) => name && /^\/|(^|\/)\.\.(\/|$)/.test(name)) && !options.operands[0])
    throw new Failure(`refusing a file name that leads outside: ${to ?? from}`);
  const fromExists = !!from && (await readTextIfThere(call.fs, pathOf(from))) !== undefined;
  const source = options.operands[0] ?? (fromExists ? from : (to ?? from)) ?? '';
  const name = patch.renames && to ? to : source;
  const original = await readTextIfThere(call.fs, pathOf(source));
  const creates =
    from === undefined || patch.hunks.every((hunk) => hunk.lines.every((line) => line.startsWith('+')));
  if (original === undefined && !creates)
    return call.complain(
      `can't find file to patch: ${source}. Perhaps you used the wrong -p or --strip option?`,
    );
  if (original && from === undefined)
    return call.complain(`the patch would create ${name}, which already exists; skipping it`);

  await say(
    `${options.has('dry-run') ? 'checking' : 'patching'} file ${name}${name === source ? '' : ` (renamed from ${source})`}\n`,
  );
  const { text, outcomes } = applyHunks(original ?? '', patch.hunks, options.integer('F') ?? 2);
  const [first] = outcomes;
  const applied =
    first?.fit?.fuzz !== 0 &&
    applyHunks(original ?? '', reversed(patch).hunks, first?.fit ? first.fit.fuzz - 1 : 2).outcomes[0]?.fit;
  if (applied && !options.has('f')) {
    call.status = 1;
    return call.print('Reversed (or previously applied) patch detected!  Skipping patch.\n');
  }
  for (const [index, { line, fit }] of outcomes.entries()) {
    const how = `${fit?.fuzz ? ` with fuzz ${fit.fuzz}` : ''}${fit?.offset ? ` (offset ${plural(fit.offset, 'line')})` : ''}`;
    if (!fit || how) await say(`Hunk #${index + 1} ${fit ? 'succeeded' : 'FAILED'} at ${line}${how}.\n`);
  }
  const failed = outcomes.filter(({ fit }) => !fit);
  const inexact =
    outcomes.some(({ fit }) => !fit || fit.fuzz || fit.offset) && !options.has('no-backup-if-mismatch', 'o');
  if (options.has('b') || inexact) await save(`${name}.orig`, original ?? '');
  const deletes = to === undefined && text === '';
  if (!deletes) await save(options.get('o') ?? name, text);
  if ((deletes || name !== source) && !options.has('dry-run')) await call.fs.rm(pathOf(source));
  if (patch.mode && !deletes && !options.has('dry-run')) await call.fs.chmod(pathOf(name), patch.mode);
  if (failed.length === 0) return;
  call.status = 1;
  await save(`${name}.rej`, `--- ${from}\n+++ ${to}\n${failed.map(({ hunk }) => hunk.text).join('')}`);
  await call.print(
    `${failed.length} out of ${plural(outcomes.length, 'hunk')} FAILED${options.has('dry-run') ? '' : ` -- saving rejects to file ${name}.rej`}\n`,
  );
}

export const patch: Tool = async (call) => {
  const options = parseOptions(call.args, OPTIONS, { status: 2 });
  const text = await call.readText(options.get('i') ?? options.operands[1] ?? '-');
  const patches = parsePatch(text);
  if (patches.length === 0 && text !== '')
    throw new Failure(
      '**** Only garbage was found in the patch input. It must be a unified diff (diff -u).',
      2,
    );
  for (const one of patches) await patchFile(call, options, options.has('R') ? reversed(one) : one);
};
