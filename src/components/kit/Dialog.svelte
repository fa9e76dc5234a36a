<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';
  import { modal } from './modal';

  /** Open for as long as it is mounted: put it in an `{#if}`. */
  interface Props {
    title: string;
    size?: 'md' | 'lg' | 'full';
    onclose: () => void;
    children: Snippet;
    actions?: Snippet;
  }

  let { title, size = 'md', onclose, children, actions }: Props = $props();

  const id = $props.id();
</script>

<dialog class={size} aria-labelledby={id} {@attach modal} {onclose}>
  <h2 {id}>{title}</h2>
  <div class="body">{@render children()}</div>
  {#if actions}<div class="actions row wrap">{@render actions()}</div>{/if}
  <!-- Last, so that focus starts on the content. -->
  <div class="close"><Button variant="ghost" icon={X} label="Close" onclick={onclose} /></div>
</dialog>

<style>
  dialog {
    --width: 30rem;
    width: min(var(--width), 100vw - 1rem);
    max-width: none;
    max-height: calc(100dvh - 2rem);
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    font: var(--text-md) / 1.5 var(--font);
    white-space: normal;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  dialog::backdrop {
    background: #0007;
  }
  .lg {
    --width: 48rem;
  }
  .full {
    --width: 84rem;
  }
  h2 {
    padding: 1rem 3rem 0.5rem 1.25rem;
    overflow-wrap: anywhere;
  }
  .body {
    flex: 1 1 auto;
    min-height: 0;
    padding: 0.25rem 1.25rem 1.25rem;
    overflow: auto;
  }
  .actions {
    justify-content: flex-end;
    padding: 0.75rem 1.25rem;
    border-top: 1px solid var(--border);
  }
  .close {
    position: absolute;
    top: 0.75rem;
    right: 0.75rem;
  }
</style>
