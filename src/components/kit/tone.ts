export type Tone = 'neutral' | 'accent' | 'ok' | 'warn' | 'danger';

/** Sets `--tone` and `--tone-soft` for an element and all inside it. */
export function toneStyle(tone: Tone): string {
  if (tone === 'neutral') return '--tone: var(--muted); --tone-soft: var(--sunken)';
  return `--tone: var(--${tone}); --tone-soft: var(--${tone}-soft)`;
}
