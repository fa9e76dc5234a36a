import { unescaped } from '../../../common/addresses';

export const WORKSHOP = '#/workshop';

export const lessonHref = (course: string, folder: string): string =>
  `${WORKSHOP}/${course}/${encodeURIComponent(folder)}`;

export const sharedHref = (token: string): string => `${WORKSHOP}/shared/${token}`;

export type Place =
  | { at: 'courses'; /** The address of a course to offer. */ offered?: string }
  | { at: 'class' | 'board' }
  | { at: 'lesson'; course: string; folder: string }
  | { at: 'shared'; token: string };

/** `path` is what follows #/workshop. */
export function placeOf(path: string): Place {
  const token = /^(?:\/|%(?:25)*2f)shared(?:\/|%(?:25)*2f)(.*)/is.exec(path)?.[1];
  if (token !== undefined) return { at: 'shared', token };
  const [, course, folder] = /^\/([\w-]+)\/([^/?]+)/.exec(path) ?? [];
  if (course && folder) return { at: 'lesson', course, folder: unescaped(folder) };
  if (/^\/class\/?$/.test(path)) return { at: 'class' };
  if (/^\/board\/?$/.test(path)) return { at: 'board' };
  const offered = /\?course=(.+)/s.exec(path)?.[1];
  return { at: 'courses', offered: offered && (offered.includes('://') ? offered : unescaped(offered)) };
}
