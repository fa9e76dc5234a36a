/** Turns `&amp;` into `&`. The parser sees only what the pattern matched, which can hold no tag. */
export function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, 'text/html').body.textContent ?? entity,
  );
}
