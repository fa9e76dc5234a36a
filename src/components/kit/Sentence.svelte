<script lang="ts">
  import { revealed } from './inert';

  /** Words from the harness, in which commands stand between backticks. */
  let { text }: { text: string } = $props();
</script>

{#each revealed(text).split(/`([^`]+)`/) as part, index (index)}
  {#if index % 2 === 0}{part}{:else}<code>{part}</code>{/if}
{/each}
