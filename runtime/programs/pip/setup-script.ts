import * as z from 'zod/mini';
import type { Call } from '../../shell/call.ts';
import { readTextIfThere } from '../../shell/files.ts';
import { Refusal } from './distribution.ts';
import { failureOfPython, inScratchFolder } from './run-python.ts';

/** Runs setup.py against a stand-in for setuptools, which builds nothing and writes down what `setup` was given. */
const READ_SETUP = String.raw`
import configparser, importlib.machinery, json, os, runpy, sys, types

def lines(value):
    items = value.splitlines() if isinstance(value, str) else value or []
    return [line for line in (str(item).strip() for item in items) if line and not line.startswith('#')]

def pairs(value):
    return {key.strip(): rest.strip() for key, _, rest in (line.partition('=') for line in lines(value))}

def listed(value):
    return lines(open(value[5:].strip()).read() if value.startswith('file:') else value)

config = configparser.RawConfigParser(strict=False)
config.optionxform = str
config.read('setup.cfg', encoding='utf-8-sig')
section = lambda name: dict(config[name]) if name in config else {}
options = section('options')
given = {
    **section('metadata'),
    'install_requires': listed(options.get('install_requires', '')),
    'extras_require': {name: listed(value) for name, value in section('options.extras_require').items()},
    'entry_points': section('options.entry_points'),
    'package_dir': pairs(options.get('package_dir')),
    'py_modules': options.get('py_modules', '').replace(',', ' ').split(),
}

class Anything(Exception):
    user_options = boolean_options = sub_commands = []
    def __init__(self, *args, **kwargs): pass

def find_packages(where='.', exclude=(), include=('*',)):
    from fnmatch import fnmatch
    matches = lambda name, patterns: any(fnmatch(name, pattern) for pattern in patterns)
    names = [name for name in os.listdir(where) if os.path.exists(os.path.join(where, name, '__init__.py'))]
    return [name for name in names if matches(name, include) and not matches(name, exclude)]

class StandIn(types.ModuleType):
    __version__ = '80.0.0'
    setup = staticmethod(lambda **arguments: given.update(arguments))
    find_packages = find_namespace_packages = staticmethod(find_packages)
    def __getattr__(self, name):
        if name.startswith('__'): raise AttributeError(name)
        return type(name, (Anything,), {})

class Finder:
    def find_spec(self, name, path=None, target=None):
        if name.split('.')[0] in ('setuptools', 'distutils', 'pkg_resources', 'wheel'):
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
    def create_module(self, spec): return StandIn(spec.name)
    def exec_module(self, module): pass

result, sys.argv = sys.argv[1], ['setup.py', 'egg_info']
sys.meta_path.insert(0, Finder())
if os.path.exists('setup.py'):
    runpy.run_path('setup.py', run_name='__main__')

points = given['entry_points'] or {}
if isinstance(points, dict):
    points = ''.join('\n'.join([f'[{group}]', *lines(value), '']) for group, value in points.items())
with open(result, 'w') as file:
    json.dump({
        'name': given.get('name'),
        'version': given.get('version') and str(given['version']),
        'dependencies': lines(given['install_requires']),
        'extras': {name: lines(value) for name, value in (given['extras_require'] or {}).items()},
        'entryPoints': points,
        'folders': given['package_dir'] or {},
        'modules': [*(given.get('packages') or []), *(given['py_modules'] or [])],
    }, file)
`;

const Texts = z.array(z.string());
const Setup = z.object({
  name: z.nullable(z.string()),
  version: z.nullable(z.string()),
  dependencies: Texts,
  extras: z.record(z.string(), Texts),
  entryPoints: z.string(),
  folders: z.record(z.string(), z.string()),
  modules: Texts,
});
export type Setup = z.infer<typeof Setup>;

/** What setup.py and setup.cfg in this folder say. */
export function readSetup(call: Call, folder: string): Promise<Setup> {
  return inScratchFolder(call, async (scratch) => {
    const result = `${scratch}/setup.json`;
    const failure = await failureOfPython(call, [READ_SETUP, result], { cwd: folder });
    const { data } = Setup.safeParse(JSON.parse((await readTextIfThere(call.fs, result)) || 'null'));
    if (failure || !data)
      throw new Refusal(`its setup.py could not be run (${failure ?? 'it called setup wrongly'})`);
    return data;
  });
}
