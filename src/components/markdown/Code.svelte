<script lang="ts" module>
  import type { Span } from './highlight';

  /** Highlighting starts over at each change, so code that is still arriving gets less of it. */
  const LONGEST = { growing: 1500, whole: 12_000 };

  let highlight = $state<(code: string, language: string) => Span[]>();

  async function loadHighlighter(): Promise<void> {
    // Without it the code is still all there.
    highlight = (await import('./highlight').catch(() => undefined))?.highlight;
  }
</script>

<script lang="ts">
  import { onMount } from 'svelte';

  let { code, language, growing = false }: { code: string; language: string; growing?: boolean } = $props();

  const head = $derived(code.slice(0, growing ? LONGEST.growing : LONGEST.whole));
  const spans = $derived(highlight?.(head, language) ?? [{ text: head }]);

  onMount(loadHighlighter);
</script>

<code>
  {#each spans as { text, colour }, index (index)}{#if colour}<span style:color="var(--{colour})">
        {text}
      </span>{:else}{text}{/if}{/each}{code.slice(head.length)}
</code>
