import { expect, test } from 'vitest';
import { licenses } from '../../build/licenses';

test('the licences cover the app’s packages, the runtime’s, their dependencies and the fonts, and no tools', () => {
  const notices = licenses().split(/^-{80}\n\n/m);
  const noticeOf = (name) => notices.find((notice) => notice.startsWith(`${name} `));
  for (const name of ['svelte', 'pako', '@lezer/lr', 'ieee754']) expect(noticeOf(name)).toMatch(/copyright/i);
  expect(noticeOf('@fontsource-variable/inter')).toContain('SIL OPEN FONT LICENSE');
  expect(['eslint', 'vitest', 'vite'].filter(noticeOf)).toEqual([]);
});
