import { expect, test } from 'vitest';
import { standaloneLessonTypes } from '../../../build/lesson-types';

test('a lesson’s types are those of the harness as it now is; `npm run lesson-types` writes them again', async () => {
  await expect(await standaloneLessonTypes()).toMatchFileSnapshot('../../../src/workshop/guest/types.ts');
});
