import { addCourse, BUILT_IN } from '../../workshop/course/library';
import { atAddress } from '../../workshop/course/places';
import { siteConfig } from '../shell/site-config';

let opening: Promise<string | undefined> | undefined;

/** The id of the course that the site's config.json names. One at an address is fetched once a visit. */
export function siteCourse(): Promise<string | undefined> {
  return (opening ??= open());
}

async function open(): Promise<string | undefined> {
  // The app's frame reports a faulty config.json.
  const course = (await siteConfig().catch(() => undefined))?.course;
  if (!course || BUILT_IN.includes(course)) return course;
  return (await addCourse(await atAddress(new URL(course, document.baseURI).href))).id;
}
