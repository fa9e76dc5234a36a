<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { folderOf, nameOf } from '../../projects/paths';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';

  interface Props {
    paths: string[];
    active?: string;
    unsaved: { has(path: string): boolean };
    onselect: (path: string) => void;
    onclose: (path: string) => void;
  }

  let { paths, active, unsaved, onselect, onclose }: Props = $props();

  const hasTwin = (path: string): boolean =>
    paths.some((other) => other !== path && nameOf(other) === nameOf(path));

  /** Not `scrollIntoView`, which would scroll the page as well. */
  function keepInSight(tab: HTMLElement): void {
    const strip = tab.parentElement;
    const furthest = Math.max(
      strip?.scrollLeft ?? 0,
      tab.offsetLeft + tab.offsetWidth - (strip?.clientWidth ?? 0),
    );
    strip?.scrollTo({ left: Math.min(tab.offsetLeft, furthest) });
  }
</script>

<ul class="plain-list" aria-label="Open files">
  {#each paths as path (path)}
    <li class={['row', { active: path === active }]} {@attach path === active && keepInSight}>
      <button
        type="button"
        class="row"
        title={revealed(path)}
        aria-current={path === active}
        onclick={() => onselect(path)}
        onauxclick={({ button }) => button === 1 && onclose(path)}
      >
        <span class="truncate">{revealed(nameOf(path))}</span>
        {#if hasTwin(path)}<span class="muted truncate">{revealed(nameOf(folderOf(path)))}</span>{/if}
        {#if unsaved.has(path)}<span class="dot" role="img" aria-label="unsaved"></span>{/if}
      </button>
      <Button
        variant="ghost"
        size="sm"
        icon={X}
        label="Close {revealed(nameOf(path))}"
        onclick={() => onclose(path)}
      />
    </li>
  {/each}
</ul>

<style>
  ul {
    position: relative;
    display: flex;
    flex: none;
    overflow-x: auto;
    background: var(--sunken);
    box-shadow: inset 0 -1px var(--border);
    font-size: var(--text-sm);
  }
  li {
    flex: none;
    gap: 0;
    padding-inline-end: 0.25rem;
    border-inline-end: 1px solid var(--border);
    color: var(--muted);
  }
  .active {
    background: var(--surface);
    color: var(--text);
  }
  button {
    gap: 0.375rem;
    max-width: 14rem;
    height: 2.25rem;
    padding-inline: 0.75rem 0.25rem;
    outline-offset: -2px;
  }
  .dot {
    flex: none;
    width: 0.4375rem;
    height: 0.4375rem;
    border-radius: 50%;
    background: var(--warn);
  }
</style>
