<script lang="ts" module>
  import type { Span } from './highlight';

  /** Highlighting starts over at each change, so code that is still arriving gets less of it. */
  const MAX_LENGTH = { growing: 1500, whole: 12_000 };

  type Highlight = (code: string, language: string) => Span[];

  let queue: Promise<Highlight | undefined> | undefined;

  /** Blocks get their colours one task at a time, so that a reply full of code never freezes the page. */
  function takeTurn(): Promise<Highlight | undefined> {
    // If it fails to load, the code is still all there.
    queue ??= import('./highlight').then(({ highlight }) => highlight).catch(() => undefined);
    return (queue = queue.then((highlight) => new Promise((resolve) => setTimeout(resolve, 0, highlight))));
  }
</script>

<script lang="ts">
  import { onMount } from 'svelte';

  let { code, language, growing = false }: { code: string; language: string; growing?: boolean } = $props();

  let highlight = $state<Highlight>();
  const head = $derived(code.slice(0, growing ? MAX_LENGTH.growing : MAX_LENGTH.whole));
  const spans = $derived(highlight?.(head, language) ?? [{ text: head }]);

  onMount(async () => {
    highlight = await takeTurn();
  });
</script>

<code>
  {#each spans as { text, colour }, index (index)}{#if colour}<span style:color="var(--{colour})">
        {text}
      </span>{:else}{text}{/if}{/each}{code.slice(head.length)}
</code>
