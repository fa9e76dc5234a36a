import * as z from 'zod';
import { parseJson } from '../model/json';

/** Undefined for a file that the project does not have. */
type ReadText = (path: string) => Promise<string | undefined>;

export interface ProjectCommands {
  /** Installs what the project needs, and starts its server. */
  serve?: string;
  /** Installs what it needs, and builds it. */
  build?: string;
}

const Names = z.record(z.string(), z.unknown()).catch({});
const Manifest = z.object({
  scripts: Names,
  dependencies: Names,
  devDependencies: Names,
  workspaces: z.unknown().optional(),
});

const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn' };

/** A guess from the project's own files, by the conventions of npm, Flask, FastAPI and Django. */
export async function projectCommands(readText: ReadText): Promise<ProjectCommands> {
  const { serve, build } = await packageCommands(readText);
  return { serve: serve ?? (await pythonServer(readText)), build };
}

async function packageCommands(readText: ReadText): Promise<ProjectCommands> {
  const manifest = Manifest.safeParse(parseJson((await readText('package.json')) ?? '')).data;
  if (!manifest) return {};
  let manager = 'npm';
  for (const [lockfile, name] of Object.entries(LOCKFILES)) if (await readText(lockfile)) manager = name;

  const { scripts, dependencies, devDependencies, workspaces } = manifest;
  const hasPackages = workspaces || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  function commandFor(...names: string[]): string | undefined {
    const script = names.find((name) => name in scripts);
    return script && `${hasPackages ? `${manager} install && ` : ''}${manager} run ${script}`;
  }
  return { serve: commandFor('dev', 'start', 'serve'), build: commandFor('build') };
}

async function pythonServer(readText: ReadText): Promise<string | undefined> {
  const server = await pythonProgram(readText);
  if (!server) return undefined;
  if (await readText('requirements.txt')) return `pip install -r requirements.txt && ${server}`;
  return (await readText('pyproject.toml')) ? `pip install -e . && ${server}` : server;
}

async function pythonProgram(readText: ReadText): Promise<string | undefined> {
  // Django's reloader needs threads.
  if (await readText('manage.py')) return 'python manage.py runserver --noreload --nothreading';
  for (const path of ['app.py', 'main.py', 'server.py', 'app/main.py']) {
    const source = (await readText(path)) ?? '';
    const [, variable, framework] = /(\w+)\s*=\s*(?:\w+\.)?(Flask|FastAPI)\(/.exec(source) ?? [];
    if (!framework) continue;
    const module = path.replace(/\.py$/, '').replace('/', '.');
    if (source.includes('__main__') && !path.includes('/')) return `python ${path}`;
    return framework === 'Flask'
      ? `python -m flask --app ${module} run`
      : `python -m uvicorn ${module}:${variable}`;
  }
  return undefined;
}
