<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { oneAtATime } from './once';

  interface Props extends HTMLButtonAttributes {
    variant?: 'default' | 'primary' | 'ghost' | 'danger';
    size?: 'sm' | 'md' | 'lg';
    icon?: LucideIcon;
    /** Names a button that shows only its icon. */
    label?: string;
    /** Makes it a link. */
    href?: string;
    target?: '_blank';
    /** Each of several quick clicks counts, as on "Next". On other buttons, a double click is one click. */
    repeatable?: boolean;
  }

  let {
    variant = 'default',
    size = 'md',
    icon: Icon,
    label,
    href,
    repeatable,
    onclick,
    children,
    ...rest
  }: Props = $props();

  const click = oneAtATime<Parameters<NonNullable<Props['onclick']>>[0]>((event) => onclick?.(event));
</script>

<svelte:element
  this={href ? 'a' : 'button'}
  type={href ? undefined : 'button'}
  {href}
  aria-label={label}
  title={label}
  data-once={repeatable || 'aria-pressed' in rest ? undefined : ''}
  onclick={click}
  {...rest}
  class={['button', variant, size, !children && 'square', rest.class]}
>
  {#if Icon}<Icon />{/if}
  {@render children?.()}
</svelte:element>

<style>
  .button {
    --height: var(--control);
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 0.4em;
    min-height: var(--height);
    padding: 0 0.8em;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text);
    font-size: var(--text-sm);
    font-weight: 500;
    text-decoration: none;
    white-space: nowrap;
  }
  .button:hover:not(:disabled),
  .button[aria-pressed='true'] {
    background: var(--hover);
    color: var(--text);
  }
  .button:disabled {
    opacity: 0.45;
  }
  .primary {
    border-color: transparent;
    background: var(--text);
    color: var(--surface);
  }
  .button.primary:hover:not(:disabled) {
    background: color-mix(in srgb, var(--text) 82%, var(--surface));
    color: var(--surface);
  }
  .ghost {
    border-color: transparent;
    background: none;
    color: var(--muted);
  }
  .danger {
    color: var(--danger);
  }
  .button.danger:hover:not(:disabled) {
    background: var(--danger-soft);
    color: var(--danger);
  }
  .sm {
    --height: calc(var(--control) - 0.375rem);
    padding: 0 0.6em;
    font-size: var(--text-xs);
  }
  .lg {
    --height: 2.625rem;
    padding: 0 1.2em;
    font-size: 0.9375rem;
  }
  .square {
    width: var(--height);
    padding: 0;
    font-size: var(--text-md);
  }
</style>
