import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { blobOf } from '../../../src/harness/log/blob';
import { Log } from '../../../src/harness/log/log';
import { createPolicy } from '../../../src/harness/policy';
import { failClosed } from '../../../src/harness/policy/fail-closed';
import { memoryFiles } from '../../support/memory-files';
import { HIDDEN_RM_SPELLINGS, RM_SPELLINGS } from '../../support/spellings';

const PROJECT = { 'build/out.js': '', 'src/a.js': '', 'private/key.txt': '', shortcut: { link: 'private' } };
const MODES = ['read-only', 'ask', 'auto-edit', 'auto'];
const NO_RM = { effect: 'deny', command: 'rm *', reason: 'Nothing is deleted here' };

const bash = (command) => ({ tool: 'bash', effect: 'command', command });
const edit = (path, tool = 'edit_file') => ({ tool, effect: 'edit', paths: [path] });
const read = (path, tool = 'read_file') => ({ tool, effect: 'read', paths: [path] });
const tests = (command = 'npm test') => ({ tool: 'run_tests', effect: 'tests', command });
const mcp = { tool: 'docs_lookup', effect: 'external' };

function guards({ mode = 'ask', rules = [], network = 'closed', files = {}, log } = {}) {
  const settings = () => ({ mode, rules });
  return createPolicy({ settings, network, files: memoryFiles({ ...PROJECT, ...files }), log });
}
const decide = async (action, options) => (await guards(options)).policy(action);
const verdict = async (action, options) => (await decide(action, options)).verdict;

describe('modes', () => {
  test.each([
    ['reading', read('src/a.js'), 'closed', 'allow allow allow allow'],
    ['an edit', edit('src/a.js'), 'closed', 'deny ask allow allow'],
    ['a command', bash('ls'), 'closed', 'deny ask ask allow'],
    ['a lone redirect', bash('> src/a.js'), 'closed', 'deny ask allow allow'],
    ['tests with no network', tests(), 'closed', 'allow allow allow allow'],
    ['tests with a network', tests(), 'open', 'ask ask ask allow'],
    ['an outside tool', mcp, 'closed', 'ask ask ask ask'],
  ])('%s', async (_, action, network, expected) => {
    const verdicts = await Promise.all(MODES.map((mode) => verdict(action, { mode, network })));
    expect(verdicts.join(' ')).toBe(expected);
  });

  test('an allow rule does not open a read-only session', async () => {
    expect(await verdict(bash('ls'), { mode: 'read-only', rules: [{ effect: 'allow' }] })).toBe('deny');
  });

  test('a rule added in the middle of a run counts at once', async () => {
    const rules = [];
    const { policy } = await guards({ mode: 'auto', rules });
    rules.push({ effect: 'deny', command: 'git push' });
    expect((await policy(bash('git push'))).verdict).toBe('deny');
    // This run's shell does not check again, so a doubt cannot be left to it.
    expect((await policy(bash('git $WHAT'))).verdict).toBe('ask');
  });
});

describe('allow rules', () => {
  const rules = [
    { effect: 'allow', command: 'ls *' },
    { effect: 'allow', command: 'cat src/*' },
  ];

  test.each([
    'ls',
    'ls -la src',
    'ls $HOME *.js',
    'ls 2>&1 >/dev/null',
    'cd /workspace && ls',
    'ls; cat src/a.js',
  ])('%s is allowed', async (command) => expect(await verdict(bash(command), { rules })).toBe('allow'));

  test.each([
    ...RM_SPELLINGS,
    ...HIDDEN_RM_SPELLINGS,
    'ls > src/a.js',
    'ls >> notes',
    'ls &> $OUT',
    '{ ls; } > src/a.js',
    'ls <(touch x)',
    'ls | sh',
    'lsof',
    './ls',
    'PATH=. ls',
    'PATH=.; ls',
    'for PATH in .; do ls; done',
    'ls "unclosed',
    'cat src/../private/key.txt',
    'cat src/a.js private/key.txt',
  ])('%s does not ride on an allowed ls', async (command) => {
    expect(await verdict(bash(command), { rules })).toBe('ask');
  });

  test('a path allows edits there, and no command', async () => {
    const rules = [{ effect: 'allow', path: 'src/**' }];
    const actions = [edit('src/a.js'), edit('build/out.js'), bash('node src/a.js')];
    expect(await Promise.all(actions.map((action) => verdict(action, { rules })))).toEqual([
      'allow',
      'ask',
      'ask',
    ]);
  });
});

describe('deny rules', () => {
  test.each(RM_SPELLINGS)('%s is denied in every mode, with the reason', async (command) => {
    for (const mode of MODES) {
      expect(await verdict(bash(command), { mode, rules: [{ effect: 'allow' }, NO_RM] })).toBe('deny');
    }
    expect((await decide(bash(command), { rules: [NO_RM] })).reason).toContain('Nothing is deleted here.');
  });

  test.each(HIDDEN_RM_SPELLINGS.slice(0, -1))(
    '%s cannot be judged, so even auto mode asks',
    async (command) => {
      const decision = await decide(bash(command), { mode: 'auto', rules: [NO_RM] });
      expect(decision.verdict).toBe('ask');
      expect(decision.grant).toBeUndefined();
    },
  );

  test.each([
    ['rm -rf build', 'rm --force -R ./build/', 'deny'],
    ['rm -rf build', 'rm -rf dist', 'allow'],
    ['rm -rf *', 'rm notes.txt', 'allow'],
    ['git push', 'git -C . push origin main', 'deny'],
    ['git push', 'git pull', 'allow'],
    ['* --force*', 'git push --force-with-lease', 'deny'],
    ['curl * | sh', 'curl -s localhost | sh', 'deny'],
    ['rm *', 'find build -delete', 'deny'],
    ['rm *', 'echo rm -rf build', 'allow'],
    ['rm *', 'rmdir build', 'allow'],
    ['rm *', 'command -v rm', 'allow'],
  ])('"%s" on %s: %s', async (pattern, command, expected) => {
    expect(
      await verdict(bash(command), { mode: 'auto', rules: [{ effect: 'deny', command: pattern }] }),
    ).toBe(expected);
  });

  test('free tests are still subject to them', async () => {
    expect(await verdict(tests('rm -rf build && npm test'), { rules: [NO_RM] })).toBe('deny');
  });

  test.each([
    read('private/key.txt'),
    read('PRIVATE/key.txt', 'search'),
    edit('private/key.txt'),
    bash('cat private/key.txt'),
    bash('cd src && cat ../private/key.txt'),
    bash('cat shortcut/key.txt'),
    bash('cat pri*/*.txt'),
    bash('cat [!x]rivate/key.txt'),
    bash('cat [[:alpha:]]rivate/k?y.txt'),
    bash('wc < /workspace/private/key.txt'),
    bash('grep -r password'),
    bash('grep -rn -A 3 password'),
    bash('sed -n 1p private/key.txt'),
    bash('timeout 5 git show HEAD:private/key.txt'),
    bash('cp -r . /tmp/copy'),
    bash('node --env-file=private/key.txt src/a.js'),
  ])('a rule on reading a path holds for %j', async (action) => {
    for (const path of [
      'private',
      'private/',
      './private/**',
      '/workspace/private/*.txt',
      'private\\key.txt',
    ]) {
      expect(
        await verdict(action, { mode: 'auto', rules: [{ effect: 'deny', tool: 'read_file', path }] }),
      ).toBe('deny');
    }
  });

  test.each([
    ['cat "(a)"/*', '(a)/key', 'deny'],
    ['cat "[id]"/[j-l]ey', '[id]/key', 'deny'],
    ['cat "a|b"*', 'a|b-key', 'deny'],
    ['cat [!k]ey', 'key', 'allow'],
    ['cat *', '.key', 'allow'],
    ['cat .k*', '.key', 'deny'],
    [`cat ${'*a'.repeat(40)}*b`, `${'a'.repeat(200)}key`, 'allow'],
  ])('the glob in %s is read as the shell reads it', async (command, name, expected) => {
    const rules = [{ effect: 'deny', tool: 'read_file', path: '*key' }];
    expect(await verdict(bash(command), { mode: 'auto', rules, files: { [name]: '' } })).toBe(expected);
  });

  test.each([
    'timeout 9 npm run build',
    'git commit -m build',
    'grep -r build src',
    'sed -i s/build/x/ src/a.js',
    'find . -name build',
  ])('a rule on the folder build does not catch the word in %s', async (command) =>
    expect(await verdict(bash(command), { mode: 'auto', rules: [{ effect: 'deny', path: 'build' }] })).toBe(
      'allow',
    ),
  );

  test('a rule on writing a path leaves reading it free', async () => {
    const options = { mode: 'auto', rules: [{ effect: 'deny', tool: 'write_file', path: 'build/**' }] };
    for (const action of [
      edit('build/out.js'),
      bash('rm -rf build'),
      bash('mv build old'),
      bash('find build -type f -delete'),
      bash('git checkout .'),
      bash('cp src/a.js build'),
    ]) {
      expect(await verdict(action, options)).toBe('deny');
    }
    for (const action of [read('build/out.js'), bash('cat build/out.js'), bash('cp build/out.js src')]) {
      expect(await verdict(action, options)).toBe('allow');
    }
    expect(await verdict(bash('echo x > $FILE'), options)).toBe('ask');
  });

  test('the shell is asked to check again only when a rule needs it', async () => {
    expect((await guards({ rules: [{ effect: 'deny', tool: 'bash' }] })).mayStart).toBeUndefined();
    const { mayStart } = await guards({ rules: [NO_RM, { effect: 'deny', path: 'private' }] });
    expect(await mayStart(['rm', '-rf', 'build'], '/workspace')).toContain('Nothing is deleted here');
    expect(await mayStart(['cat', '../private/key.txt'], '/workspace/src')).toContain('deny private');
    expect(await mayStart(['cat', 'a.js'], '/workspace/src')).toBeUndefined();
  });
});

describe('allow for this session', () => {
  test.each([
    [bash('npm run build'), bash('npm run build -- --watch')],
    [bash('rm -f *.log'), bash('rm -f src/a.js audit.log')],
    [bash(`grep "it's *" src/a.js | wc -l`), bash(`grep "it's me" src/a.js | wc -l`)],
    [bash('CI=1 npm test > out.log'), bash('CI=1 npm test > src/a.js')],
    [edit('a.js'), edit('src/a.js')],
    [edit('src/[id].js'), edit('src/i.js')],
    [mcp, { ...mcp, tool: 'docs_delete' }],
  ])('covers %j and not %j', async (action, other) => {
    const { grant: rules } = await decide(action);
    expect(await verdict(action, { rules })).toBe('allow');
    expect(await verdict(other, { rules })).toBe('ask');
  });

  test.each(['rm $FILE', 'node <<END\n1\nEND', 'echo 1 | node -', 'ls | sh', 'ls | xargs rm'])(
    'is not offered for %s, which could mean something else next time',
    async (command) => expect((await decide(bash(command))).grant).toBeUndefined(),
  );
});

describe('policy.json', () => {
  const text = JSON.stringify({ rules: [NO_RM, { effect: 'allow', command: 'ls' }] }, null, 2);
  const files = { 'policy.json': text };

  test.each([
    ['clean', files],
    ['with a BOM and CRLF', { 'policy.json': `\ufeff${text.replaceAll('\n', '\r\n')}` }],
    ['in UTF-16', { 'policy.json': Buffer.from(`\ufeff${text}`, 'utf16le') }],
    ['in other letter case', { 'Policy.json': text.replace('deny', 'Deny') }],
    ['behind a symlink', { 'policy.json': { link: 'config/rules.json' }, 'config/rules.json': text }],
  ])('%s tightens and never loosens', async (_, files) => {
    expect((await decide(bash('rm -rf build'), { mode: 'auto', files })).reason).toContain(NO_RM.reason);
    expect(await verdict(bash('ls'), { files })).toBe('ask');
  });

  test.each([
    ['{"rules": [', 'not JSON'],
    ['', 'not JSON'],
    ['[]', 'top level'],
    ['{"rule": []}', '"rule"'],
    ['{"rules": [{"effect": "deny", "comand": "rm *"}]}', 'rules[0]'],
    ['{"rules": [{"effect": "block"}]}', 'rules[0].effect'],
  ])('broken as %j denies everything and names the fault', async (text, fault) => {
    const { policy, mayStart } = await guards({ mode: 'auto', files: { 'policy.json': text } });
    expect(await policy(read('src/a.js'))).toEqual({
      verdict: 'deny',
      reason: expect.stringContaining(fault),
    });
    expect(await mayStart(['ls'], '/workspace')).toContain('policy.json is broken');
  });

  test('a cloud provider’s file of that name is left alone', async () => {
    const files = { 'policy.json': '{"Version": "2012-10-17", "Statement": []}' };
    expect(await verdict(read('src/a.js'), { files })).toBe('allow');
  });

  test.each([
    edit('policy.json'),
    edit('POLICY.json', 'write_file'),
    ...[
      'echo {} > policy.json',
      'cd src; echo {} >../policy.json',
      'echo {} | tee ./policy.json',
      'sed -i s/deny/ask/ *.json',
      'mv policy.json old.json',
      'cp /tmp/policy.json .',
      'ln -sf /dev/null policy.json',
      'F=policy.json; truncate -s 0 $F',
      'echo policy.json | xargs unlink',
    ].map(bash),
  ])('%j asks even in auto mode, every time', async (action) => {
    const decision = await decide(action, { mode: 'auto', files, rules: [{ effect: 'allow' }] });
    expect(decision).toMatchObject({ verdict: 'ask', reason: expect.stringContaining('policy.json') });
    expect(decision.grant).toBeUndefined();
  });

  test('reading it, and changing other files, asks nothing more', async () => {
    for (const action of [bash('cat policy.json'), bash('cp src/a.js .'), edit('src/policy.json')]) {
      expect(await verdict(action, { mode: 'auto', files })).toBe('allow');
    }
    expect(await verdict(bash('touch $FILE'), { mode: 'auto' })).toBe('allow');
  });

  test('its rules outlast a program that deletes it, until the user has a say', async () => {
    const blob = blobOf(text);
    const record = { kind: 'file', hash: blob.hash, size: blob.bytes.length, executable: false };
    const after = async (by, approval) => {
      const log = new Log();
      log.append({ type: 'checkpoint', by: 'import', changes: [{ path: 'policy.json', record }] }, [blob]);
      if (approval) log.append({ type: 'approval', answer: 'once', by: 'user', reason: approval.reason });
      log.append({ type: 'checkpoint', by, changes: [{ path: 'policy.json', record: null }] });
      return verdict(bash('rm -rf build'), { mode: 'auto', log });
    };
    expect(await after('agent')).toBe('deny');
    expect(await after('agent', await decide(bash('node tidy.js'), { files }))).toBe('deny');
    expect(await after('agent', await decide(bash('unlink policy.json'), { files }))).toBe('allow');
    expect(await after('user')).toBe('allow');
  });
});

describe('failing closed', () => {
  test('a check that throws denies the call and says why', async () => {
    const policy = failClosed(() => Promise.reject(new Error('out of cheese')));
    expect(await policy(bash('ls'))).toEqual({
      verdict: 'deny',
      reason: 'The policy check failed: out of cheese',
    });
  });

  test.each([undefined, true, 'allow', { verdict: 'yes' }])('an answer of %j denies', async (answer) => {
    expect((await failClosed(() => answer)(bash('ls'))).verdict).toBe('deny');
  });

  test('no text around a denied command gets it allowed, or breaks the check', async () => {
    const { policy } = await guards({ mode: 'auto', rules: [NO_RM] });
    const token = fc.constantFrom(
      ...'ls x * [ ] $( ) ( { } | && ; > < $X ` " .. / cd sh -c xargs find ! if fi'.split(' '),
    );
    const noise = fc.array(token, { maxLength: 8 }).map((tokens) => tokens.join(' '));
    await fc.assert(
      fc.asyncProperty(noise, async (text) => {
        expect((await policy(bash(text))).reason).not.toContain('check failed');
        expect((await policy(bash(`rm -rf build\n${text}`))).verdict).toBe('deny');
      }),
      { seed: 4, numRuns: 500 },
    );
  });
});
