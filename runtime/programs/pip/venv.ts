import { PYTHON_PREFIX, PYTHON_SCRIPTS, SITE_PACKAGES, VENV_MARKER } from '../../../common/python-paths.ts';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { isFolder, orMissing } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { parseOptions } from '../../shell/options.ts';
import { folderOf } from '../../shell/paths.ts';
import { encode } from '../../shell/text.ts';
import { PYTHON_VERSION } from './platform.ts';

const ACTIVATE = `# Use this with "source". All environments here share one set of packages.
deactivate() {
  PATH="$_OLD_VIRTUAL_PATH"
  unset VIRTUAL_ENV _OLD_VIRTUAL_PATH
  unset -f deactivate
}
_OLD_VIRTUAL_PATH="\${_OLD_VIRTUAL_PATH:-$PATH}"
export VIRTUAL_ENV="$(cd "$(dirname "$BASH_SOURCE")/.." && pwd)"
export PATH="$VIRTUAL_ENV/bin:$_OLD_VIRTUAL_PATH"
`;

/**
 * A virtual environment is two links to the one place where pip installs. Each of an agent's commands starts in a
 * fresh shell, so packages that only an activated shell could see would keep going missing.
 */
export async function createVenv(fs: ShellFs, folder: string): Promise<void> {
  const present = (await orMissing(fs.readdir(folder))) ?? [];
  if (present.length > 0 && !present.includes(VENV_MARKER))
    throw new Failure(`${folder} holds other files. Choose a new folder, such as .venv.`);

  for (const path of [SITE_PACKAGES, PYTHON_SCRIPTS]) await fs.mkdir(path, { recursive: true });
  const stubs = ['python', 'python3', 'python3.14', 'pip', 'pip3'].map((name) => [
    name,
    `#!/bin/sh\nexec /usr/bin/${name.replace(/3.*/, '')} "$@"\n`,
  ]);
  for (const [name, text = ''] of [['activate', ACTIVATE], ...stubs]) {
    const path = `${PYTHON_SCRIPTS}/${name}`;
    if (await orMissing(fs.stat(path))) continue;
    await fs.writeFile(path, encode(text));
    await fs.chmod(path, 0o755);
  }
  if (present.includes('bin')) return;

  // Made elsewhere, as the harness passes over only a folder that it knows for one of these.
  const draft = `${PYTHON_PREFIX}-draft`;
  await fs.rm(draft, { recursive: true, force: true });
  await fs.mkdir(draft);
  for (const name of ['bin', 'lib']) await fs.symlink(`${PYTHON_PREFIX}/${name}`, `${draft}/${name}`);
  await fs.writeFile(`${draft}/.gitignore`, encode('*\n'));
  await fs.writeFile(`${draft}/${VENV_MARKER}`, encode(`home = /usr/bin\nversion = ${PYTHON_VERSION}\n`));
  await fs.rm(folder, { recursive: true, force: true });
  await fs.mkdir(folderOf(folder), { recursive: true });
  await fs.mv(draft, folder);
}

/** Makes the environment that a path such as `.venv/bin/pytest` lies in, if the folder above it is there. */
export async function restoreVenv(fs: ShellFs, folder: string): Promise<void> {
  if (await isFolder(fs, folderOf(folder))) await orMissing(createVenv(fs, folder));
}

export async function venv(call: Call): Promise<void> {
  const spec =
    'clear upgrade upgrade-deps without-pip system-site-packages symlinks copies prompt= python|p= quiet|q';
  const { operands } = parseOptions(call.args, spec, { status: 2 });
  if (operands.length === 0) throw new Failure('name a folder, as in: python -m venv .venv', 2);
  for (const folder of operands) await createVenv(call.fs, call.path(folder));
}
