<script lang="ts">
  import CopyButton from '../kit/CopyButton.svelte';

  /** Commands and settings stand between backticks in `text`. */
  let { text }: { text: string } = $props();

  // A full stop after a command's box would wrap onto a line of its own.
  const parts = $derived(text.replace(/`\.(?= |$)/g, '`').split('`'));
</script>

<p>
  {#each parts as part, index (index)}
    {#if index % 2 === 0}{part}{:else}<span class="command">
        <code>{part}</code><CopyButton text={() => part} label="Copy {part}" />
      </span>{/if}
  {/each}
</p>

<style>
  p {
    line-height: 1.9;
    overflow-wrap: anywhere;
  }
  .command {
    display: inline-flex;
    align-items: center;
    max-width: 100%;
    padding-inline-start: 0.4em;
    border-radius: var(--radius);
    background: var(--sunken);
    color: var(--text);
    line-height: 1.4;
  }
</style>
