const refs = new WeakMap<Element, string>();
const holders = new Map<string, { element: WeakRef<Element>; looks: string }>();
/** The ref that went with some looks, or null once two elements have had them together. */
const byLooks = new Map<string, string | null>();

const MAX_LOOKS_CHARS = 300;

export const byRef = (ref: string): Element | undefined => holders.get(ref)?.element.deref();

/**
 * An element keeps its ref for as long as it lives. Many pages draw a whole list anew at each change, so a new
 * element takes over from one that has gone, where nothing else looked like it.
 */
export function refOf(element: Element): string {
  const looks = looksOf(element);
  const known = byLooks.get(looks);
  const twin = known && holders.get(known)?.looks === looks ? known : undefined;
  const own = refs.get(element);
  const heir = twin && !byRef(twin)?.isConnected ? twin : undefined;
  const ref = own && byRef(own) === element ? own : (heir ?? `e${holders.size + 1}`);

  refs.set(element, ref);
  holders.set(ref, { element: new WeakRef(element), looks });
  byLooks.set(looks, known === null || (twin && twin !== ref) ? null : ref);
  return ref;
}

/** With the text around it, which is what tells one "Delete" from another. */
function looksOf(element: Element): string {
  const { localName, id, ariaLabel, textContent } = element;
  let around = element.parentElement;
  while (around?.textContent.trim() === textContent.trim()) around = around.parentElement;
  const text = around?.textContent ?? '';
  // A long text is a whole page's, and too dear to keep for each control.
  const context = text.length > MAX_LOOKS_CHARS ? `${text.length} ${text.slice(0, MAX_LOOKS_CHARS)}` : text;
  return JSON.stringify([localName, id, ariaLabel, textContent.slice(0, MAX_LOOKS_CHARS), context]);
}
