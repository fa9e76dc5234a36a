<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tab } from '../../../runtime/preview/tab';

  interface Props {
    tab: Tab | undefined;
    /** The width that the page is to believe it has. It is shrunk if the pane is narrower. */
    width: number | undefined;
    /** `children` are shown instead of the page. */
    covered: boolean;
    children: Snippet;
  }

  let { tab, width, covered, children }: Props = $props();

  let room = $state(0);
  const scale = $derived(width && room ? Math.min(1, room / width) : 1);
</script>

<div class={['stage', { sized: width && !covered }]} bind:clientWidth={room}>
  <!-- Never removed: a frame that leaves the document loses its page. -->
  <div
    class="screen"
    hidden={covered}
    style:width={width ? `${width}px` : '100%'}
    style:height="{100 / scale}%"
    style:transform="translateX(-50%) scale({scale})"
    {@attach (element) => tab?.show(element)}
  ></div>
  {#if covered}<div class="cover">{@render children()}</div>{/if}
  {#if width && !covered}
    <span class="size numeric small">{width} px{scale < 1 ? `, at ${Math.round(scale * 100)}%` : ''}</span>
  {/if}
</div>

<style>
  .stage {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: clip;
  }
  .sized {
    background: var(--sunken);
  }
  .screen {
    position: absolute;
    top: 0;
    left: 50%;
    transform-origin: top;
  }
  .sized .screen {
    outline: 1px solid var(--border-strong);
  }
  .cover {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
    overflow: auto;
  }
  .size {
    position: absolute;
    right: 0.5rem;
    bottom: 0.5rem;
    padding: 0.125rem 0.5rem;
    border: 1px solid var(--border);
    border-radius: 1rem;
    background: var(--surface);
    color: var(--muted);
    pointer-events: none;
  }
</style>
