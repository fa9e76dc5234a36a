<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';
  import { toneStyle, type Tone } from './tone';

  interface Props {
    tone?: Tone;
    icon?: LucideIcon;
    title?: string;
    children: Snippet;
  }

  let { tone = 'neutral', icon: Icon, title, children }: Props = $props();
</script>

<span class="badge numeric" style={toneStyle(tone)} {title}>
  {#if Icon}<Icon />{/if}
  {@render children()}
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 0.3em;
    padding: 0.0625rem 0.4rem;
    border-radius: 0.25rem;
    background: var(--tone-soft);
    color: var(--tone);
    font: 500 var(--text-xs) / 1.5 var(--font);
    white-space: nowrap;
  }
</style>
