import { remembered } from './remembered.svelte';

/** From the link that `tabwright serve` prints for a room. Without one, no code of a live class is loaded. */
export const roomToken = remembered('room', (stored) => stored ?? '');
/** From the link that it prints for the instructor. */
export const boardToken = remembered('board', (stored) => stored ?? '');

export const TOKEN_IN_LINK = /^#\/\?(room|board)=/;

/**
 * Takes the tokens out of the address, where they would end up on a projector or in a shared link. Returns the
 * room's, which the instructor's link has too, since it is the key to a lent model.
 */
export function takeTokensFromLink(): string | undefined {
  if (!TOKEN_IN_LINK.test(location.hash)) return undefined;
  const room = /[?&]room=([\w-]+)/.exec(location.hash)?.[1];
  const board = /[?&]board=([\w-]+)/.exec(location.hash)?.[1];
  history.replaceState(null, '', `${location.pathname}#/${board ? 'workshop/board' : ''}`);
  if (board) boardToken.value = board;
  else if (room) roomToken.value = room;
  return room;
}
