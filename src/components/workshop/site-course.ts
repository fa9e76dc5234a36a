import { messageOf } from '../../../common/errors';
import { addCourse, BUILT_IN, courseIds, findCourse, type Course } from '../../workshop/course/library';
import { atAddress } from '../../workshop/course/places';
import { siteConfig } from '../shell/site-config';

let opening: Promise<string | undefined> | undefined;

/** The id of the course that the site's config.json names. One at an address is fetched once a visit. */
export function siteCourse(): Promise<string | undefined> {
  opening ??= open().catch((error: unknown) => {
    // The wifi may be back by the next time.
    opening = undefined;
    throw error;
  });
  return opening;
}

async function open(): Promise<string | undefined> {
  // The app's frame reports a faulty config.json.
  const course = (await siteConfig().catch(() => undefined))?.course;
  if (!course || BUILT_IN.includes(course)) return course;
  return (await addCourse(await atAddress(new URL(course, document.baseURI).href))).id;
}

/** Every course that this browser has, the site's own first, and why any other could not be read. */
export async function allCourses(): Promise<{ found: Course[]; faults: string[] }> {
  const own = await siteCourse().catch(() => undefined);
  const ids = new Set([...(own ? [own] : []), ...(await courseIds())]);
  const faults: string[] = [];
  const found = await Promise.all(
    [...ids].map((id) => findCourse(id).catch((error) => void faults.push(messageOf(error)))),
  );
  return { found: found.flatMap((course) => course ?? []), faults };
}
