// A script cannot move the real pointer, so the page's `:hover` rules are made to match a mark as well.
import { ancestry } from './elements';

const MARK = 'data-tabwright-hover';
/** Only rules that can show something. A change of colour would just make each click wait for its transition. */
const REVEALS = /[{;]\s*(display|visibility|opacity|pointer-events|(max-)?(height|width)|left|right|top)\s*:/;
const HOVER = /(?<!\\):hover\b/g;

let marked: Element[] = [];

/** Styles the page as if the pointer were on `element`. */
export function styleAsHovered(element: Element): void {
  const root = element.getRootNode() as Document | ShadowRoot;
  const selectors = [...new Set([document, root])]
    .flatMap(({ styleSheets, adoptedStyleSheets }) => [...styleSheets, ...adoptedStyleSheets])
    .flatMap(widen);
  // An editor would take a mark in its text for an edit.
  const next = [...ancestry(element)].filter((one) => !(one as HTMLElement).isContentEditable);
  for (const one of marked) if (!next.includes(one)) one.removeAttribute(MARK);
  marked = selectors.length > 0 ? next : [];
  for (const one of marked) one.toggleAttribute(MARK, true);
}

/** Gives the selectors that know the mark. */
function widen(holder: CSSStyleSheet | CSSRule): string[] {
  return rulesIn(holder).flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(':hover')) return widen(rule);
    if (!REVEALS.test(rule.cssText)) return [];
    if (!rule.selectorText.includes(MARK))
      rule.selectorText = rule.selectorText.replace(HOVER, `:is(:hover, [${MARK}])`);
    return [rule.selectorText];
  });
}

function rulesIn(holder: CSSStyleSheet | CSSRule): CSSRule[] {
  try {
    const list = holder instanceof CSSImportRule ? holder.styleSheet : holder;
    return list && 'cssRules' in list ? [...(list.cssRules as CSSRuleList)] : [];
  } catch {
    // A sheet from another origin cannot be read.
    return [];
  }
}
