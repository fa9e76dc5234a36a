<script lang="ts" module>
  import type { Span } from './highlight';

  /** Highlighting starts over at each change, so code that is still arriving gets less of it. */
  const MAX_LENGTH = { growing: 1500, whole: 12_000 };

  let queue: Promise<unknown> = Promise.resolve();

  /** Blocks get their colours one task at a time, so that a reply full of code never freezes the page. */
  const takeTurn = (): Promise<unknown> =>
    (queue = queue.then(() => new Promise((next) => setTimeout(next))));
</script>

<script lang="ts">
  let { code, language, growing = false }: { code: string; language: string; growing?: boolean } = $props();

  let highlight = $state<(code: string) => Span[]>();
  const head = $derived(code.slice(0, growing ? MAX_LENGTH.growing : MAX_LENGTH.whole));
  const spans = $derived(highlight?.(head) ?? [{ text: head }]);

  $effect(() => {
    const wanted = language;
    if (!wanted) return;
    import('./highlight')
      .then(async ({ highlighterFor }) => {
        const found = await highlighterFor(wanted);
        await takeTurn();
        if (wanted === language) highlight = found;
      })
      // If it fails to load, the code is still all there.
      .catch(() => {});
  });
</script>

<code>
  {#each spans as { text, colour }, index (index)}{#if colour}<span style:color="var(--{colour})">
        {text}
      </span>{:else}{text}{/if}{/each}{code.slice(head.length)}
</code>
