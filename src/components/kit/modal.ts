/** Shows a dialog while it is mounted. One that is removed, and not closed, would not hand focus back. */
export function modal(dialog: HTMLDialogElement): () => void {
  const opener = document.activeElement;
  dialog.showModal();
  return () => {
    queueMicrotask(() => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    });
  };
}
