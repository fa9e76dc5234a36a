import { loadJq } from 'jq-wasm/inline';
import type { Tool } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { parseOptions } from '../../shell/options.ts';

const PASSED_ON =
  'c|compact-output n|null-input s|slurp e|exit-status S|sort-keys R|raw-input a|ascii-output M|monochrome-output tab stream indent=';

/** The real jq. Its WebAssembly build has no files and no environment, so those are handed to it as values. */
export const jq: Tool = async (call) => {
  async function read(name: string): Promise<string> {
    try {
      return await call.readText(name);
    } catch (error) {
      throw new Failure(`error: Could not open ${name}: ${reasonOf(error)}`, 2);
    }
  }
  const args = [...call.args];
  const flags: string[] = [];
  for (let at; (at = args.findIndex((arg) => /^--(arg|argjson|slurpfile|rawfile)$/.test(arg))) >= 0;) {
    const [kind = '', name = '', value] = args.splice(at, 3);
    if (value === undefined) throw new Failure(`${kind} takes two parameters`, 2);
    if (kind === '--slurpfile')
      flags.push('--argjson', name, (await loadJq()).raw(await read(value), '.', ['-sc']).stdout);
    else flags.push(...(kind === '--rawfile' ? ['--arg', name, await read(value)] : [kind, name, value]));
  }
  const options = parseOptions(args, `${PASSED_ON} r|raw-output j|join-output f|from-file`, { status: 2 });
  for (const [key, value] of options.list)
    if (!'rjf'.includes(key))
      flags.push(key.length === 1 ? `-${key}` : `--${key}`, ...(value ? [value] : []));
  const [given = '.', ...files] = options.operands;
  let filter = options.has('f') ? await read(given) : given;
  if (/\binput_filename\b/.test(filter))
    throw new Failure('input_filename is not supported in this sandbox; loop over the files', 2);
  if (/\$ENV\b|(?<![.\w])env\b/.test(filter))
    filter = `${JSON.stringify(call.env)} as $ENV | def env: $ENV; ${filter}`;
  const inputs: string[] = [];
  if (!options.has('n') || /\binputs?\b/.test(filter))
    for (const name of files.length > 0 ? files : ['-']) inputs.push(await read(name));

  const { stdout, stderr, exitCode } = (await loadJq()).raw(
    inputs.join(options.has('R') ? '' : '\n'),
    ` ${filter}`,
    flags,
  );
  // The library trims its output, which only JSON survives. So -r and -j are applied here.
  const values = stdout === '' ? [] : stdout.split(/\n(?![\s\]}])/);
  const shown = values.map((value) =>
    options.has('r', 'j') && value.startsWith('"') ? String(JSON.parse(value)) : value,
  );
  await (options.has('j') ? call.print(shown.join('')) : call.printLines(shown));
  await call.printError(stderr && `${stderr}\n`);
  call.status = exitCode;
};
