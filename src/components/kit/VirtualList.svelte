<script lang="ts" generics="Item extends { key: string }">
  import { onDestroy, type Snippet } from 'svelte';
  import { on } from 'svelte/events';

  /** A scrolling list that renders only what is near the view, and follows its end until the user leaves it. */
  interface Props {
    label: string;
    items: readonly Item[];
    /** A row to hold still, and how far below the top of the view it starts. Unset, the end is held. */
    anchor?: { key: string; offset: number };
    children: Snippet<[Item]>;
    footer?: Snippet;
  }

  let { label, items, anchor = $bindable(), children, footer }: Props = $props();

  const GUESSED_HEIGHT = 90;
  const OVERSCAN = 400;
  const NEAR_END = 8;
  const GESTURE_MS = 1000;

  let scroller: HTMLElement;
  let viewHeight = $state(600);
  let knownTop = 0;
  let knownSizes = '';
  let lastGesture = -Infinity;

  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- `measurements` signals a whole batch at once
  const heights = new Map<string, number>();
  let measurements = $state(0);

  /** Where each row starts, and last where the list ends. */
  const tops = $derived.by(() => {
    void measurements;
    let top = 0;
    return [0, ...items.map(({ key }) => (top += heights.get(key) ?? GUESSED_HEIGHT))];
  });
  const total = $derived(tops.at(-1) ?? 0);
  const held = $derived(anchor ? items.findIndex(({ key }) => key === anchor?.key) : -1);
  const viewTop = $derived(anchor && held >= 0 ? topOf(held) - anchor.offset : total - viewHeight);
  const first = $derived(rowAt(viewTop - OVERSCAN));
  const end = $derived(Math.min(items.length, rowAt(viewTop + viewHeight + OVERSCAN) + 1));

  function topOf(index: number): number {
    return tops[index] ?? 0;
  }

  function rowAt(position: number): number {
    const index = tops.findLastIndex((top) => top <= position);
    return Math.max(0, Math.min(index, items.length - 1));
  }

  const distanceToEnd = (): number => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;

  const sizes = (): string => `${scroller.clientHeight} ${scroller.scrollHeight}`;
  const noteGesture = (): void => void (lastGesture = performance.now());

  function gestures(node: HTMLElement): void {
    for (const type of ['wheel', 'touchmove', 'pointerdown', 'keydown']) {
      node.addEventListener(type, noteGesture, { passive: true });
    }
  }

  function holdHere(): void {
    const index = rowAt(scroller.scrollTop);
    const key = items[index]?.key;
    anchor = key === undefined ? undefined : { key, offset: topOf(index) - scroller.scrollTop };
  }

  function onscroll(): void {
    if (scroller.scrollTop === knownTop || scroller.clientHeight === 0) return;
    // A change of layout, as when an approval closes, scrolls by itself. The user has not left the end.
    if (!anchor && sizes() !== knownSizes && performance.now() - lastGesture > GESTURE_MS) return settle();
    const wentUp = scroller.scrollTop < knownTop;
    knownTop = scroller.scrollTop;
    if (distanceToEnd() <= (wentUp ? 1 : NEAR_END)) anchor = undefined;
    else holdHere();
  }

  /** A scroll event comes a frame late, when the list may have gone. So this listener goes with the list. */
  const scrolls = (node: HTMLElement): (() => void) => on(node, 'scroll', onscroll);

  /** Unfolding something must not scroll it away. */
  function onunfold({ target }: Event): void {
    if (target instanceof Element && target.closest('[aria-expanded="false"]')) holdHere();
  }

  function settle(): void {
    const row = [...scroller.querySelectorAll<HTMLElement>('[data-key]')][held - first];
    const wanted = anchor && row ? row.offsetTop - anchor.offset : scroller.scrollHeight;
    if (Math.abs(wanted - scroller.scrollTop) >= 1) scroller.scrollTop = wanted;
    [knownTop, knownSizes] = [scroller.scrollTop, sizes()];
    if (distanceToEnd() <= 1) anchor = undefined;
  }

  let frame = 0;
  const observer = new ResizeObserver((changes) => {
    // Hidden, everything measures nothing.
    if (scroller.clientHeight === 0) return;
    for (const { target, borderBoxSize } of changes) {
      const { key } = (target as HTMLElement).dataset;
      if (key && borderBoxSize[0]) heights.set(key, borderBoxSize[0].blockSize);
    }
    settle();
    // Rendering more rows from inside the observer would make it loop.
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      viewHeight = scroller.clientHeight || viewHeight;
      measurements++;
    });
  });

  function measured(node: HTMLElement): () => void {
    observer.observe(node);
    return () => observer.unobserve(node);
  }

  $effect(() => {
    if (!anchor) scroller.scrollTop = scroller.scrollHeight;
    knownTop = scroller.scrollTop;
  });

  onDestroy(() => cancelAnimationFrame(frame));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section
  bind:this={scroller}
  aria-label={label}
  tabindex="0"
  onclickcapture={onunfold}
  {@attach scrolls}
  {@attach gestures}
  {@attach measured}
>
  <div style:padding-top="{topOf(first)}px" style:padding-bottom="{total - topOf(end)}px" {@attach measured}>
    {#each items.slice(first, end) as item (item.key)}
      <div class="item" data-key={item.key} {@attach measured}>{@render children(item)}</div>
    {/each}
  </div>
  <div class="item" {@attach measured}>{@render footer?.()}</div>
</section>

<style>
  section {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    overflow-anchor: none;
    outline-offset: -2px;
  }
  .item {
    display: flow-root;
  }
</style>
