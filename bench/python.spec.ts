// Python's start and a small pytest suite, beside conda-forge's CPython 3.14.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makeFolder, removeFolders } from '../test/support/disk';
import { openEmbedded } from '../test/support/embedded';
import { publishedWheels, PYTEST } from '../test/support/python-index.js';
import { loadWithPackages } from '../test/support/python.js';
import { ratio, report, spread, takeTurns } from './support/figures';
import { expect, test } from './support/fixtures';

const SUITE = {
  'cart.py': 'def total(prices, percent):\n    return sum(prices) - round(sum(prices) * percent / 100)\n',
  'test_cart.py': `import pytest
from cart import total

@pytest.mark.parametrize("percent", range(18))
def test_discount(percent):
    assert total([60, 40], percent) == 100 - percent

def test_no_prices():
    with pytest.raises(TypeError):
        total(None, 0)

def test_receipt(tmp_path):
    (tmp_path / "receipt").write_text(str(total([5], 0)))
    assert (tmp_path / "receipt").read_text() == "5"
`,
};

/** With the same pytest as ours. It is installed once. */
function nativePython() {
  const prefix = resolve('.cache/python314');
  const python = join(prefix, 'bin/python');
  if (!existsSync(join(prefix, 'bin/pytest'))) {
    execFileSync('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      prefix,
      '-c',
      'conda-forge',
      'python=3.14',
      'pip',
    ]);
    execFileSync(python, ['-m', 'pip', 'install', '--quiet', ...PYTEST]);
  }
  return python;
}

test('python -c pass and a small pytest suite', async ({ page, pagesUrl }) => {
  test.skip(Boolean(spawnSync('micromamba', ['--version']).error), 'micromamba is needed to install CPython');
  const python = nativePython();
  const cwd = makeFolder();
  for (const [name, text] of Object.entries(SUITE)) writeFileSync(join(cwd, name), text);

  for (const { args, atMost } of [
    { args: ['-c', 'pass'], atMost: 5 },
    { args: ['-m', 'pytest'], atMost: 3 },
  ]) {
    const sandbox = await openEmbedded(page, pagesUrl);
    await loadWithPackages(sandbox, SUITE, publishedWheels(PYTEST));
    const command = `python ${args.join(' ')}`;
    async function ours() {
      const { code, stderr, milliseconds } = await sandbox.run(command);
      expect(code, stderr).toBe(0);
      // The browser optimizes the interpreter on other threads, which must not slow the native run.
      await new Promise((resolve) => setTimeout(resolve, 500));
      return milliseconds;
    }
    function native() {
      const started = performance.now();
      execFileSync(python, args, { cwd, env: {} });
      return performance.now() - started;
    }
    const cold = [await ours(), native()];
    const times = await takeTurns({ ours, native });
    report(`${command}, warm, against CPython`, `${spread(times.ours)}; ${spread(times.native)}`, {
      value: ratio(times.ours, times.native),
      atMost,
    });
    report('The same, cold', cold.map((time) => `${Math.round(time)} ms`).join('; '), {
      value: cold[0] / cold[1],
    });
  }
  const archive = readdirSync('dist/assets').find((name) => /^python-.*\.bin$/.test(name));
  report('Python’s download', `${(statSync(join('dist/assets', archive)).size / 1e6).toFixed(1)} MB`);
  removeFolders();
});
