<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    icon?: LucideIcon;
    title: string;
    children?: Snippet;
    actions?: Snippet;
  }

  let { icon: Icon, title, children, actions }: Props = $props();
</script>

<div class="empty">
  {#if Icon}<span class="icon"><Icon /></span>{/if}
  <strong>{title}</strong>
  {#if children}<div class="words muted">{@render children()}</div>{/if}
  {#if actions}<div class="actions row wrap">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 0.25rem;
    padding: 2.5rem 1.25rem;
    text-align: center;
  }
  .icon {
    display: flex;
    margin-bottom: 0.5rem;
    padding: 0.625rem;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    color: var(--muted);
    font-size: var(--text-lg);
  }
  .words {
    max-width: min(26rem, 100%);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
    text-wrap: balance;
  }
  .actions {
    justify-content: center;
    margin-top: 0.75rem;
  }
</style>
