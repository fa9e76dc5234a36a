import { normalName } from '../../../common/python-names.ts';
import { SITE_PACKAGES } from '../../../common/python-paths.ts';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import type { Options } from '../../shell/options.ts';
import { relativePath } from '../../shell/paths.ts';
import { readInstalled, recordOf, type Installed } from './environment.ts';
import { PIP_VERSION } from './platform.ts';
import { allows, requirementsIn } from './requirement.ts';

const dependenciesOf = ({ requires }: Installed): string[] =>
  [...new Set(requirementsIn(requires).map(({ name }) => name))].sort();

export function brokenRequirements(installed: Map<string, Installed>): string[] {
  return [...installed.values()].flatMap(({ name, version, requires }) =>
    requirementsIn(requires).flatMap((needed) => {
      const found = installed.get(needed.name);
      if (!found)
        return needed.name === 'pip'
          ? []
          : `${name} ${version} requires ${needed.name}, which is not installed.`;
      if (allows(needed.range, found.version)) return [];
      return `${name} ${version} has requirement ${needed.text}, but you have ${found.name} ${found.version}.`;
    }),
  );
}

export async function check(call: Call): Promise<void> {
  const broken = brokenRequirements(await readInstalled(call.fs));
  await call.printLines(broken.length > 0 ? broken : ['No broken requirements found.']);
  call.status = Number(broken.length > 0);
}

async function chosenBy(call: Call, options: Options): Promise<Installed[]> {
  return [...(await readInstalled(call.fs)).values()].filter(({ editable }) =>
    editable ? !options.has('exclude-editable') : !options.has('editable'),
  );
}

/** An editable project is written by its path, so that the list installs again. */
export async function freeze(call: Call, options: Options): Promise<void> {
  const lineOf = ({ title, version, editable }: Installed): string =>
    editable
      ? `-e ${relativePath(call.cwd, editable)
          .replace(/^(?!\.)/, './')
          .replace(/\/$/, '')}`
      : `${title}==${version}`;
  await call.printLines((await chosenBy(call, options)).map(lineOf));
}

export async function list(call: Call, options: Options): Promise<void> {
  const pip = options.has('editable')
    ? []
    : [{ name: 'pip', title: 'pip', version: PIP_VERSION, editable: undefined }];
  const all = [...(await chosenBy(call, options)), ...pip].sort((a, b) => (a.name < b.name ? -1 : 1));
  const format = options.get('format') ?? 'columns';
  if (format === 'freeze') return call.printLines(all.map(({ title, version }) => `${title}==${version}`));
  if (format === 'json') {
    const rows = all.map(({ title, version, editable }) => ({
      name: title,
      version,
      editable_project_location: editable,
    }));
    return call.printLines([JSON.stringify(rows)]);
  }
  if (format !== 'columns') throw new Failure(`--format takes columns, freeze or json, not ${format}.`, 2);

  const head = [
    'Package',
    'Version',
    ...(all.some(({ editable }) => editable) ? ['Editable project location'] : []),
  ];
  const rows = all.map(({ title, version, editable = '' }) => [title, version, editable]);
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  const table = [head, widths.map((width) => '-'.repeat(width)), ...rows];
  await call.printLines(
    table.map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join(' ')
        .trimEnd(),
    ),
  );
}

export async function show(call: Call, options: Options): Promise<void> {
  if (options.operands.length === 0) throw new Failure('Please provide a package name or names.');
  const installed = await readInstalled(call.fs);
  async function describe(found: Installed): Promise<string> {
    const header = (name: string): string => `${name}: ${found.headers.get(name.toLowerCase())?.[0] ?? ''}`;
    const users = [...installed.values()].filter((other) => dependenciesOf(other).includes(found.name));
    const files = (await recordOf(call.fs, found)).map((path) => `  ${relativePath(SITE_PACKAGES, path)}`);
    return [
      ...['Name', 'Version', 'Summary', 'Home-page', 'Author', 'Author-email'].map(header),
      header(found.headers.has('license-expression') ? 'License-Expression' : 'License'),
      `Location: ${SITE_PACKAGES}`,
      ...(found.editable ? [`Editable project location: ${found.editable}`] : []),
      `Requires: ${dependenciesOf(found).join(', ')}`,
      `Required-by: ${users.map(({ title }) => title).join(', ')}`,
      ...(options.has('files') ? ['Files:', ...files.sort()] : []),
    ].join('\n');
  }
  const missing = options.operands.filter((name) => !installed.has(normalName(name)));
  if (missing.length > 0) await call.printError(`WARNING: Package(s) not found: ${missing.join(', ')}\n`);
  const found = options.operands.flatMap((name) => installed.get(normalName(name)) ?? []);
  if (found.length === 0) call.status = 1;
  else if (!options.has('quiet'))
    await call.printLines([(await Promise.all(found.map(describe))).join('\n---\n')]);
}
