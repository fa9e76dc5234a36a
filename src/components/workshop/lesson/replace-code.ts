import { toast } from '../../kit/toast.svelte';
import type { Work } from './work.svelte';

/** Puts other code in the editor, and offers the way back. */
export function replaceCode(work: Work, code: string, message: string): void {
  const before = work.code;
  work.edit(code);
  work.tab = 'code';
  toast(message, { action: { label: 'Undo', run: () => work.edit(before) } });
}
