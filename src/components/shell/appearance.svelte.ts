import { MediaQuery } from 'svelte/reactivity';
import { remembered } from './remembered.svelte';

export const THEMES = ['system', 'light', 'dark'] as const;
export const SIZES = ['normal', 'large', 'room'] as const;

export const theme = remembered('theme', (stored) => THEMES.find((name) => name === stored) ?? 'system');
export const size = remembered('size', (stored) => SIZES.find((name) => name === stored) ?? 'normal');

/** While it is on, this tab has the largest size, whatever the saved one. */
export const projector = $state({ on: false });

const systemIsDark = new MediaQuery('prefers-color-scheme: dark');

/** Reactive. For what cannot be styled by CSS, such as the terminal. */
export const isDark = (): boolean =>
  theme.value === 'system' ? systemIsDark.current : theme.value === 'dark';

const SCALES = { normal: 1, large: 1.15, room: 1.35 };
const scale = (): number => SCALES[projector.on ? 'room' : size.value];
const browserRem = parseFloat(getComputedStyle(document.documentElement).fontSize);

/** Reactive. One rem in pixels, for layout that is computed in code. */
export const rem = (): number => browserRem * scale();

/** Run it as an effect. */
export function applyAppearance(): void {
  document.documentElement.dataset.theme = theme.value;
  document.documentElement.style.fontSize = `${scale() * 100}%`;
}
