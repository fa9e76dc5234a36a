<script lang="ts">
  import { blockReader } from './blocks';
  import Tokens from './Tokens.svelte';

  /** `reflow` is for text from a file, whose lines end where its editor wrapped them. */
  let {
    text,
    growing = false,
    reflow = false,
  }: { text: string; growing?: boolean; reflow?: boolean } = $props();

  const read = $derived(blockReader(!reflow));
  const tokens = $derived(read(text));
</script>

<div class="markdown"><Tokens {tokens} {growing} /></div>

<style>
  .markdown {
    min-width: 0;
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
</style>
