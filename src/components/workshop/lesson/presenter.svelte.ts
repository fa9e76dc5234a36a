import { size, SIZES } from '../../shell/appearance.svelte';
import { remembered } from '../../shell/remembered.svelte';

/** While presenting, the size to go back to. */
const sizeBefore = remembered('presenting', (stored) => SIZES.find((name) => name === stored) ?? 'no');

export const presenter = {
  get on(): boolean {
    return sizeBefore.value !== 'no';
  },
  toggle(): void {
    const before = sizeBefore.value;
    sizeBefore.value = before === 'no' ? size.value : 'no';
    size.value = before === 'no' ? 'room' : before;
  },
};
