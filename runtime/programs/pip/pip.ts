import { SITE_PACKAGES } from '../../../common/python-paths.ts';
import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { parseOptions, type Options } from '../../shell/options.ts';
import { readInstalled, uninstall } from './environment.ts';
import { install, labelsOf, requireEmbedded } from './install.ts';
import { PIP_VERSION } from './platform.ts';
import { installForTests } from './project-needs.ts';
import { check, freeze, list, show } from './queries.ts';
import { refuseIndexOptions, Wanted } from './wanted.ts';

/** There is one environment, no cache of pip's own and nothing to build, so these change nothing. */
const COMMON =
  'quiet|q verbose|v user local|l system python= break-system-packages disable-pip-version-check no-input no-color ' +
  'no-cache-dir|no-cache isolated require-virtualenv root-user-action= timeout|default-timeout= retries=';
const INSTALL =
  'requirement|r|requirements= constraint|c= editable|e= group= upgrade|U no-deps dry-run pre no-index only-binary= ' +
  'force-reinstall|reinstall|ignore-installed|I for-tests upgrade-strategy= no-binary= prefer-binary require-hashes ' +
  'progress-bar= no-warn-script-location no-warn-conflicts no-build-isolation use-pep517 no-compile ignore-requires-python';

const COMMANDS: Record<string, [spec: string, run: (call: Call, options: Options) => Promise<void>]> = {
  install: [INSTALL, installCommand],
  uninstall: ['requirement|r= yes|y', uninstallCommand],
  list: ['format= editable|e exclude-editable', list],
  freeze: ['all exclude-editable', freeze],
  show: ['files|f', show],
  check: ['', check],
};

async function wantedBy(call: Call, options: Options): Promise<Wanted> {
  if (options.operands.length === 0 && !options.has('requirement', 'editable', 'group'))
    throw new Failure('You must give at least one requirement, as in: pip install pytest');
  const wanted = new Wanted(call);
  await wanted.add(options.operands);
  for (const file of options.all('requirement')) await wanted.addFile(file);
  for (const file of options.all('constraint')) await wanted.addFile(file, 'constraints');
  for (const path of options.all('editable')) await wanted.addPath(path, true);
  await wanted.addGroups(call.cwd, options.all('group'));
  return wanted;
}

async function installCommand(call: Call, options: Options): Promise<void> {
  refuseIndexOptions([], call.env);
  if (options.has('for-tests')) return installForTests(call, options.operands);
  const wanted = await wantedBy(call, options);
  const dryRun = options.has('dry-run');
  const { added, kept, warnings } = await install(call, wanted, {
    upgrade: options.has('upgrade'),
    reinstall: options.has('force-reinstall'),
    noDependencies: options.has('no-deps'),
    noIndex: options.has('no-index'),
    prereleases: options.has('pre'),
    wheelsOnly: options.get('only-binary') === ':all:',
    dryRun,
  });
  for (const warning of warnings) await call.printError(`WARNING: ${warning}\n`);
  if (options.has('quiet')) return;
  const named = [...kept, { name: 'pip', version: PIP_VERSION }].filter(({ name }) =>
    wanted.roots.some((root) => root.name === name),
  );
  const fallbacks = added.filter(({ needsTrial }) => needsTrial);
  await call.printLines([
    ...named.map(
      ({ name, version }) => `Requirement already satisfied: ${name} in ${SITE_PACKAGES} (${version})`,
    ),
    ...(fallbacks.length > 0 ? [`Using the pure-Python fallback of ${labelsOf(fallbacks)}`] : []),
    ...(added.length > 0
      ? [`${dryRun ? 'Would install' : 'Successfully installed'} ${labelsOf(added)}`]
      : []),
  ]);
}

async function uninstallCommand(call: Call, options: Options): Promise<void> {
  const [{ roots }, installed] = [await wantedBy(call, options), await readInstalled(call.fs)];
  for (const name of new Set(roots.map((root) => root.name))) {
    const found = installed.get(name);
    if (!found) await call.printError(`WARNING: Skipping ${name} as it is not installed.\n`);
    else await uninstall(call.fs, found);
    if (found && !options.has('quiet')) await call.print(`Successfully uninstalled ${labelsOf([found])}\n`);
  }
}

export async function pip(call: Call, args = call.args): Promise<void> {
  requireEmbedded(call);
  const usage = `The commands here are ${Object.keys(COMMANDS).join(', ')}.`;
  const general = parseOptions(args, `${COMMON} version|V help|h`, { stopAtOperand: true, status: 2 });
  const [name = 'help'] = general.operands;
  if (general.has('version'))
    return call.print(`pip ${PIP_VERSION} from Tabwright's own installer (python 3.14)\n`);
  if (name === 'help') return call.print(`${usage}\n`);
  const [spec, run] = (Object.hasOwn(COMMANDS, name) && COMMANDS[name]) || [];
  if (!run) throw new Failure(`'${name}' is not available in this sandbox. ${usage}`);

  const words = args.toSpliced(args.length - general.operands.length, 1);
  if (words.some((word) => /^(-h|--help)$/.test(word))) {
    const names = spec?.match(/(?<=^| )[\w-]+/g) ?? [];
    return call.print(
      `Options of pip ${name} here: ${names.map((each) => `--${each}`).join(' ') || 'none'}\n`,
    );
  }
  if (name === 'install') refuseIndexOptions(words);
  const options = parseOptions(words, `${COMMON} ${spec}`, { status: 2 });
  await run(call, options).catch(async (error: unknown) => {
    const state = name === 'install' ? '\nNothing was installed.' : '';
    await call.printError(`ERROR: ${reasonOf(error)}${state}\n`);
    call.status = 1;
  });
}
