<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';
  import { toneStyle, type Tone } from './tone';

  interface Props {
    tone?: Tone;
    title?: string;
    children?: Snippet;
    actions?: Snippet;
    ondismiss?: () => void;
  }

  let { tone = 'neutral', title, children, actions, ondismiss }: Props = $props();

  const ICONS = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert };
  const Icon = $derived(ICONS[tone]);
</script>

<div class="banner" role={tone === 'danger' ? 'alert' : 'status'} style={toneStyle(tone)}>
  <span class="icon"><Icon /></span>
  <div class="content">
    <div class="words">
      {#if title}<strong>{title}</strong>{/if}
      {@render children?.()}
    </div>
    {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
  </div>
  {#if ondismiss}<Button variant="ghost" size="sm" icon={X} label="Dismiss" onclick={ondismiss} />{/if}
</div>

<style>
  .banner {
    display: flex;
    gap: 0.5rem;
    padding: 0.4375rem 0.5rem 0.4375rem 0.75rem;
    border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
    border-radius: var(--radius);
    background: var(--tone-soft);
    font-size: var(--text-sm);
  }
  .icon {
    display: flex;
    align-items: center;
    height: 1.5rem;
    color: var(--tone);
  }
  .content {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: start;
    gap: 0.375rem 0.75rem;
    min-width: 0;
  }
  .words {
    flex: 1 1 16rem;
    min-width: 0;
    padding-block: 0.14rem;
    overflow-wrap: anywhere;
  }
</style>
