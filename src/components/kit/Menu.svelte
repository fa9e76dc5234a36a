<script lang="ts" module>
  import type { LucideIcon } from '@lucide/svelte';

  export interface MenuItem {
    label: string;
    hint?: string;
    icon?: LucideIcon;
    danger?: boolean;
    disabled?: boolean;
    onselect: () => unknown;
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import { indexAfterKey } from './arrows';
  import Button from './Button.svelte';

  interface Props {
    /** The menu's name, and the button's too when it has no `children`. */
    label: string;
    icon?: LucideIcon;
    size?: 'sm' | 'md';
    items: MenuItem[];
    children?: Snippet;
  }

  let { label, icon, size, items, children }: Props = $props();

  const id = $props.id();
  const MARGIN = 6;
  let menu: HTMLElement;
  let open = $state(false);

  function place(): void {
    const button = menu.previousElementSibling?.getBoundingClientRect();
    if (!button) return;
    const fitsBelow = button.bottom + menu.offsetHeight + MARGIN < innerHeight;
    const top = fitsBelow ? button.bottom + 4 : button.top - menu.offsetHeight - 4;
    menu.style.top = `${Math.max(MARGIN, top)}px`;
    menu.style.left = `${Math.max(MARGIN, button.right - menu.offsetWidth)}px`;
  }

  const choices = (): HTMLElement[] => [...menu.querySelectorAll<HTMLElement>('button:enabled')];

  function ontoggle(event: ToggleEvent): void {
    open = event.newState === 'open';
    if (!open) return;
    place();
    choices()[0]?.focus();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Tab') menu.hidePopover();
    const all = choices();
    const next = indexAfterKey(event.key, all.indexOf(event.target as HTMLElement), all.length, 'vertical');
    if (next === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    all[next]?.focus();
  }
</script>

<Button
  variant="ghost"
  {size}
  {icon}
  {children}
  label={children ? undefined : label}
  popovertarget={id}
  aria-haspopup="menu"
/>
<div
  bind:this={menu}
  {id}
  popover
  role="menu"
  tabindex="-1"
  aria-label={label}
  class={{ open }}
  {ontoggle}
  {onkeydown}
>
  {#each items as item, index (index)}
    <button
      type="button"
      role="menuitem"
      class={['row', item.danger && 'danger']}
      disabled={item.disabled}
      onclick={() => {
        menu.hidePopover();
        item.onselect();
      }}
    >
      {#if item.icon}<item.icon />{/if}
      <span class="grow">
        {item.label}
        {#if item.hint}<span class="hint muted small">{item.hint}</span>{/if}
      </span>
    </button>
  {/each}
</div>

<style>
  [popover] {
    inset: auto;
    min-width: 11rem;
    max-width: min(22rem, 100vw - 1rem);
    max-height: 70dvh;
    margin: 0;
    padding: 0.25rem;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    /* Until it has been placed. */
    opacity: 0;
    white-space: normal;
  }
  .open {
    opacity: 1;
  }
  button {
    width: 100%;
    min-height: var(--control);
    padding: 0.25rem 0.5rem;
    border-radius: var(--radius);
    font-size: var(--text-sm);
    outline-offset: -2px;
    overflow-wrap: anywhere;
  }
  button:enabled:hover {
    background: var(--hover);
  }
  button:disabled {
    opacity: 0.5;
  }
  .danger {
    color: var(--danger);
  }
  .hint {
    display: block;
  }
</style>
