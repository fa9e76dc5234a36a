<script lang="ts">
  import { blockReader } from './blocks';
  import Tokens from './Tokens.svelte';

  let { text, growing = false }: { text: string; growing?: boolean } = $props();

  const read = blockReader();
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
