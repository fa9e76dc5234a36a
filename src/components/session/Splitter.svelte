<script lang="ts">
  /** Divides its parent's width. `percent` is the share to its left. */
  let { percent = $bindable() }: { percent: number } = $props();

  const [LEAST, MOST] = [28, 72];
  const STEPS: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2, Home: -100, End: 100 };

  function moveTo(wanted: number): void {
    percent = Math.round(Math.min(MOST, Math.max(LEAST, wanted)) * 10) / 10;
  }

  function onpointermove({
    currentTarget,
    pointerId,
    clientX,
  }: PointerEvent & { currentTarget: HTMLElement }): void {
    const box = currentTarget.parentElement?.getBoundingClientRect();
    if (box && currentTarget.hasPointerCapture(pointerId)) moveTo(((clientX - box.left) / box.width) * 100);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  role="separator"
  tabindex="0"
  aria-label="Width of the conversation"
  aria-orientation="vertical"
  aria-valuenow={percent}
  aria-valuemin={LEAST}
  aria-valuemax={MOST}
  onpointerdown={(event) => {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
  }}
  {onpointermove}
  ondblclick={() => moveTo(50)}
  onkeydown={({ key }) => moveTo(percent + (STEPS[key] ?? 0))}
></div>

<style>
  div {
    position: relative;
    z-index: 1;
    background: var(--border);
    cursor: col-resize;
    touch-action: none;
  }
  div::after {
    position: absolute;
    inset: 0 -0.375rem 0 -0.125rem;
    content: '';
  }
  div:is(:hover, :focus-visible) {
    outline: 1px solid var(--accent);
    outline-offset: 0;
    background: var(--accent);
  }
</style>
