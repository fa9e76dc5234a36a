const PROSE_OR_MEDIA =
  /(\.(md|markdown|rst|adoc|txt|log|png|jpe?g|gif|webp|ico|pdf)|(^|\/)(LICEN[CS]E|README|NOTICE|AUTHORS))$/i;
const CONFIGURATION_IN_TEXT = /(^|\/)(requirements[^/]*|CMakeLists)\.txt$/i;
const TEST =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__)\/|(^|[/._-])(test|spec)\.\w+$|(^|\/)test[_-][^/]+$/i;

export function isTestFile(path: string): boolean {
  return TEST.test(path);
}

/** Whatever is not plainly prose or a picture might change what the tests do. */
export function canAffectTests(path: string): boolean {
  return isTestFile(path) || CONFIGURATION_IN_TEXT.test(path) || !PROSE_OR_MEDIA.test(path);
}
