import { remembered } from '../shell/remembered.svelte';
import { goTo, sessionHref } from '../shell/route';

/** What the user typed on the home page. It stays until a session has taken it, through reloads and a sign-in. */
export const typed = remembered('home.text', (stored) => stored ?? '', 'sessionStorage');

/** The session that is to take it. */
export const recipient = remembered('home.recipient', (stored) => stored ?? '', 'sessionStorage');

export function openWithMessage(id: string, go: (href: string) => void = goTo): void {
  recipient.value = typed.value.trim() ? id : '';
  go(sessionHref(id));
}
