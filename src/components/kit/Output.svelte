<script lang="ts">
  import { counted } from '../../../common/words';
  import Button from './Button.svelte';

  /** Plain text in a box of bounded height. With `follow`, it shows its end, as a terminal does. */
  let { text, follow = false }: { text: string; follow?: boolean } = $props();

  let limit = $state(30_000);
  let atEnd = true;

  const shown = $derived(follow ? text.slice(-limit) : text.slice(0, limit));

  function keepAtEnd(node: HTMLElement): void {
    if (follow && shown && atEnd) node.scrollTop = node.scrollHeight;
  }

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }): void {
    atEnd = box.scrollHeight - box.clientHeight - box.scrollTop < 8;
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<pre tabindex="0" {onscroll} {@attach keepAtEnd}>{shown}</pre>
{#if text.length > limit}
  <Button variant="ghost" size="sm" onclick={() => (limit *= 8)}>
    Show more ({counted(text.length - limit, 'character')} left)
  </Button>
{/if}

<style>
  pre {
    max-height: var(--output-height, 18rem);
    padding: 0.5rem 0.75rem;
    overflow: auto;
    outline-offset: -2px;
  }
</style>
