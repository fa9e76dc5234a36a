<script lang="ts">
  import { revealed } from '../kit/inert';

  /** A list that is steered from a text field, which keeps the focus. Option `n` has the id `ID-n`. */
  interface Props {
    id: string;
    label: string;
    options: { title: string; hint?: string }[];
    active: number;
    onpick: (index: number) => void;
  }

  let { id, label, options, active = $bindable(), onpick }: Props = $props();
</script>

<div {id} role="listbox" aria-label={label} tabindex="0" onmousedown={(event) => event.preventDefault()}>
  {#each options as { title, hint }, index (index)}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
    <div
      id="{id}-{index}"
      class="row"
      role="option"
      aria-selected={index === active}
      onclick={() => onpick(index)}
      onpointermove={() => (active = index)}
      {@attach (node) => void (index === active && node.scrollIntoView({ block: 'nearest' }))}
    >
      <span class="title truncate">{revealed(title)}</span>
      {#if hint}<span class="hint muted small truncate">{hint}</span>{/if}
    </div>
  {/each}
</div>

<style>
  [role='listbox'] {
    max-height: min(24rem, 45dvh);
    padding: 0.25rem;
    overflow: auto;
  }
  [role='option'] {
    justify-content: space-between;
    gap: 1rem;
    min-height: var(--control);
    padding-inline: 0.625rem;
    border-radius: var(--radius);
    font-size: var(--text-sm);
    cursor: pointer;
  }
  [aria-selected='true'] {
    background: var(--hover);
  }
  .hint {
    flex-shrink: 1000;
  }
</style>
