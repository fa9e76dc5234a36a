// One intent is one action, however many clicks or key presses it came as.

let firstClicked: Element | null | undefined;

/**
 * Drops the second click of a double click where it would act again, or would land unread on whatever has taken the
 * first control's place: the next question, Stop where Send was, a link under a menu. Listen in the capture phase.
 */
export function dropSecondClick(event: MouseEvent): void {
  const control = event.target instanceof Element ? event.target.closest('button, a[href]') : null;
  if (event.detail === 1) firstClicked = control;
  if (event.detail < 2 || !control) return;
  if (control === firstClicked && !control.hasAttribute('data-once')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A handler that ignores its event while the work that it last started is still going on. */
export function oneAtATime<Happened extends Event>(
  handler: (event: Happened) => unknown,
): (event: Happened) => Promise<void> {
  let busy = false;
  return async (event) => {
    if (busy) return event.preventDefault();
    busy = true;
    try {
      await handler(event);
    } finally {
      busy = false;
    }
  };
}
