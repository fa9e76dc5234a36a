const APPLE = /Mac|iPhone|iPad/.test(navigator.platform);

/** The key that shortcuts are held with. */
export const MOD = APPLE ? '⌘' : 'Ctrl';

export const withMod = (event: KeyboardEvent): boolean =>
  (APPLE ? event.metaKey : event.ctrlKey) && !event.altKey;

/** Where keys mean text: a field, the editor or the terminal. */
export function takesText(target: EventTarget | null): boolean {
  if (!(target instanceof HTMLElement)) return false;
  return (
    target.isContentEditable || target.matches('textarea, select, input:not([type=checkbox], [type=radio])')
  );
}

/** Safari ends a composition before its last key arrives, and marks that key only by its code. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;
