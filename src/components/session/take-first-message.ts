import { lastOf } from '../../harness/log/tree';
import { recipient, typed } from '../home/first-message';
import { attempt } from '../kit/toast.svelte';
import type { View } from './view.svelte';

/** Sends what was typed on the home page. Without a model, or for the user's own project, it waits in the message box. */
export async function takeFirstMessage(view: View): Promise<void> {
  const { record, history } = view.state;
  if (recipient.value !== record.id) return;
  const text = typed.value.trim();
  // A reload can come between the message's being stored and its being forgotten here.
  const sent =
    lastOf(history, 'user')?.text === text ||
    (record.origin === 'starter' && view.model && (await attempt(() => view.send({ text }))));
  if (!sent) view.addToMessage(text);
  recipient.value = typed.value = '';
}
