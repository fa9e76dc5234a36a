import { expect, test } from 'vitest';
import { createSession } from '../../../src/projects/new-session';
import { staticSite } from '../../../src/share/static-site';
import { filesFrom, textsOf } from '../../support/files';
import { newStore } from '../../support/stored-session';

async function siteOf(texts, request = {}) {
  const [store, files] = [newStore(), filesFrom(texts)];
  const record = await createSession(store, { project: 'p', origin: 'zip', files, admit: ['deploy.pem'] });
  const history = await store.readEntries(record.id);
  const site = await staticSite(store, { record, history, built: false, ...request });
  return { ...site, texts: textsOf(site.files) };
}

const blank = (names) => Object.fromEntries(names.split(' ').map((name) => [name, '']));

test('a site with no build keeps its pages, and leaves out secrets and what only a developer needs', async () => {
  const site = await siteOf(
    blank(
      'index.html docs/index.html a.js .nojekyll deploy.pem .gitignore AGENTS.md package.json test/a.js a.test.js',
    ),
  );
  expect(Object.keys(site.texts).sort()).toEqual(['.nojekyll', 'a.js', 'docs/index.html', 'index.html']);
  expect(site.leftOut).toContain('deploy.pem');
});

test.each([
  ['index.html src/main.js dist/index.html dist/about/index.html', true, 'dist/'],
  ['public/index.html build/index.html', true, 'build/'],
  ['src/index.html dist/shop/browser/index.html', true, 'dist/shop/browser/'],
  ['docs/.vitepress/dist/index.html', true, 'docs/.vitepress/dist/'],
  ['server.js public/index.html', false, 'public/'],
])('the site among %s', async (names, built, folder) => {
  const site = await siteOf(blank(names), { built });
  expect([site.folder, site.texts['index.html']]).toEqual([folder, '']);
});

test('sources and templates are never passed off as a site', async () => {
  await expect(siteOf(blank('index.html lib/a.js'), { built: true })).rejects.toThrow('wrote no index.html');
  await expect(siteOf(blank('app.py templates/index.html'))).rejects.toThrow('an app with a server');
});

test('a secret that the build copied into the site is removed, unless the user keeps it', async () => {
  const project = {
    '.env': 'VITE_API_KEY=c0rrect-h0rse-battery\n',
    'dist/index.html': '<script src="/app.js"></script>',
    'dist/app.js': 'call("c0rrect-h0rse-battery", "my-own-model-key")',
  };
  const site = await siteOf(project, { built: true, keys: ['my-own-model-key'] });
  expect(site.texts['app.js']).toBe('call("[secret removed]", "[secret removed]")');
  expect(site).toMatchObject({
    needsRoot: true,
    values: [{ source: 'VITE_API_KEY in .env', places: ['app.js'] }],
  });

  const kept = await siteOf(project, { built: true, choices: new Map([['c0rrect-h0rse-battery', false]]) });
  expect(kept.texts['app.js']).toContain('c0rrect-h0rse-battery');
});
