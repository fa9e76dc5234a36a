<script lang="ts">
  import type { Snippet } from 'svelte';
  import { takesText } from '../kit/keys';

  /** The frame of a question that holds up the run. */
  let { label, children, actions }: { label: string; children: Snippet; actions: Snippet } = $props();

  /** The next Tab then reaches its buttons. Focus is never taken from someone who is typing or browsing. */
  function takeIdleFocus(node: HTMLElement): void {
    const { activeElement } = document;
    if (activeElement === document.body || (!takesText(activeElement) && !activeElement?.checkVisibility())) {
      node.focus({ preventScroll: true });
    }
  }

  /** The second half of a double click would land on the next question, unread. */
  function refuseDoubleClick(event: MouseEvent): void {
    if (event.detail > 1) event.stopPropagation();
  }
</script>

<section class="prompt" aria-label={label} tabindex="-1" {@attach takeIdleFocus}>
  {@render children()}
  <div class="actions row wrap" onclickcapture={refuseDoubleClick}>{@render actions()}</div>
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
    gap: 0.375rem;
  }
</style>
