<script lang="ts">
  import Square from '@lucide/svelte/icons/square';
  import type { Snippet } from 'svelte';
  import Button from '../kit/Button.svelte';
  import { takesText } from '../kit/keys';

  /** The frame of a question that holds up the run. */
  interface Props {
    label: string;
    heading: Snippet;
    children: Snippet;
    actions: Snippet;
    /** Given where the page has no room for its own Stop button. */
    onstop?: () => unknown;
  }

  let { label, heading, children, actions, onstop }: Props = $props();

  /** The next Tab then reaches its buttons. Focus is never taken from someone who is typing or browsing. */
  function takeIdleFocus(node: HTMLElement): void {
    const { activeElement } = document;
    if (activeElement === document.body || (!takesText(activeElement) && !activeElement?.checkVisibility())) {
      node.focus({ preventScroll: true });
    }
  }
</script>

<section class="prompt" aria-label={label} tabindex="-1" {@attach takeIdleFocus}>
  <div class="row">
    {@render heading()}
    {#if onstop}<Button variant="ghost" size="sm" icon={Square} onclick={onstop}>Stop</Button>{/if}
  </div>
  {@render children()}
  <div class="actions row wrap">{@render actions()}</div>
</section>

<style>
  .prompt {
    display: flex;
    flex-direction: column;
    gap: 0.5rem;
    min-height: 9rem;
    padding: 0.625rem 0.75rem 0.75rem;
    overflow: auto;
    border: 1px solid var(--role-results);
    border-radius: var(--radius-lg);
    box-shadow: 0 0 0 3px var(--warn-soft);
    overflow-wrap: anywhere;
  }
  .actions {
    flex: none;
    gap: 0.375rem;
  }
</style>
