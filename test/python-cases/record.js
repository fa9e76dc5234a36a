// Records what CPython 3.14, as `python` and `python3` on the PATH, makes of each script:
// `node test/python-cases/record.js`.
import { execFileSync } from 'node:child_process';
import { record } from '../support/node-cases.js';

const version = execFileSync('python', ['--version'], { encoding: 'utf8' });
if (!version.startsWith('Python 3.14.')) throw new Error(`Record with Python 3.14, not ${version}`);

// The sandbox leaves no __pycache__ in a project either.
record('test/python-cases/commands.sh', 'test/python-cases/commands.out', {
  LANG: 'C.UTF-8',
  PYTHONDONTWRITEBYTECODE: '1',
});
