/**
 * An action moves the keyboard into the page, and the user may be in the middle of a message. So while `work` runs,
 * the keyboard is taken back from `box` as soon as it goes there.
 */
export async function keepingKeyboard<Result>(box: HTMLElement, work: () => Promise<Result>): Promise<Result> {
  if (box.contains(document.activeElement)) return work();
  let owner = document.activeElement;
  const done = new AbortController();
  const { signal } = done;

  function takeBack(): void {
    const taker = document.activeElement;
    if (!(taker instanceof HTMLElement) || !box.contains(taker)) return;
    taker.blur();
    if (owner instanceof HTMLElement) owner.focus({ preventScroll: true });
  }
  addEventListener('focusin', () => (owner = document.activeElement), { signal });
  addEventListener('blur', () => setTimeout(takeBack), { signal });
  try {
    return await work();
  } finally {
    done.abort();
    takeBack();
  }
}
