const PROSE_OR_MEDIA =
  /(\.(md|markdown|rst|adoc|png|jpe?g|gif|webp|ico|pdf)|(^|\/)(LICEN[CS]E|README|NOTICE|AUTHORS)(\.txt)?)$/i;
const CODE = /\.([cm]?[jt]sx?|vue|svelte|astro|py|sh)$/i;
const TEST =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__)\/|(^|[/._-])(test|spec)\.\w+$|(^|\/)(test[_-][^/]+|tests\.py)$/i;
const TEST_CONFIGURATION =
  /(^|\/)((vitest|jest|ava|playwright)\.(config|setup|workspace)\.[\w.]+|(vite|babel)\.config\.\w+|\.(mocharc|babelrc|c8rc|nycrc|taprc)[\w.]*|setupTests\.\w+|node\.config\.json|conftest\.py|\.?pytest\.(ini|toml))$/;
const CACHE =
  /(^|\/)(\.(cache|vite|vitest[\w-]*|turbo|nyc_output|tap|pytest_cache|eslintcache|coverage)|__pycache__)(\/|$)|\.(log|tsbuildinfo)$/;
const REPORT = /^(.*\/)?(coverage\/|test-results\/|junit\.xml$)/;

export const isProse = (path: string): boolean => PROSE_OR_MEDIA.test(path) && !isTestFile(path);
export const isCode = (path: string): boolean => CODE.test(path);
export const isTestFile = (path: string): boolean => TEST.test(path);
export const isTestConfiguration = (path: string): boolean => TEST_CONFIGURATION.test(path);

/** What test runners leave behind. A `coverage` folder is a report at a package's root, and code anywhere else. */
export function isByproduct(path: string, exists: (path: string) => boolean): boolean {
  const report = REPORT.exec(path);
  if (report) return !report[1] || exists(`${report[1]}package.json`);
  return CACHE.test(path) && !isTestFile(path);
}
