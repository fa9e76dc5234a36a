<script lang="ts" generics="Id extends string">
  import { indexAfterKey } from './arrows';

  interface Props {
    label: string;
    tabs: readonly { id: Id; label: string; count?: number }[];
    selected: Id;
    /** 'pill' is for a choice inside a pane. */
    variant?: 'line' | 'pill';
    onselect?: (id: Id) => void;
  }

  let { label, tabs, selected = $bindable(), variant = 'line', onselect }: Props = $props();

  function select(id: Id): void {
    selected = id;
    onselect?.(id);
  }

  function keepInView({ parentElement: list, offsetLeft, offsetWidth }: HTMLElement): void {
    list?.scrollTo({ left: offsetLeft - (list.clientWidth - offsetWidth) / 2 });
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }, index: number): void {
    const next = indexAfterKey(event.key, index, tabs.length, 'horizontal');
    if (next === undefined || !tabs[next]) return;
    event.preventDefault();
    select(tabs[next].id);
    event.currentTarget.parentElement?.querySelectorAll('button')[next]?.focus();
  }
</script>

<div role="tablist" aria-label={label} class={variant}>
  {#each tabs as tab, index (tab.id)}
    <button
      type="button"
      role="tab"
      aria-selected={tab.id === selected}
      tabindex={tab.id === selected ? 0 : -1}
      onclick={() => select(tab.id)}
      {@attach tab.id === selected && keepInView}
      onkeydown={(event) => onkeydown(event, index)}
    >
      {tab.label}
      {#if tab.count}<span class="count numeric">{tab.count}</span>{/if}
    </button>
  {/each}
</div>

<style>
  div {
    position: relative;
    display: flex;
    flex: none;
    max-width: 100%;
    overflow-x: auto;
    scrollbar-width: none;
  }
  button {
    flex: none;
    color: var(--muted);
    font-size: var(--text-sm);
    font-weight: 500;
    outline-offset: -2px;
    white-space: nowrap;
  }
  button:hover,
  [aria-selected='true'] {
    color: var(--text);
  }
  .line {
    padding-inline: 0.375rem;
    box-shadow: inset 0 -1px var(--border);
    /* A shadow says that there are more tabs. A cover that scrolls along hides it at the end. */
    background:
      linear-gradient(var(--surface) 0 0) right / 1.5rem 100% no-repeat local,
      linear-gradient(to left, var(--border-strong), transparent) right / 1.25rem 100% no-repeat;
  }
  .line button {
    height: 2.375rem;
    padding: 0 0.625rem;
    border-block: 2px solid transparent;
  }
  .line [aria-selected='true'] {
    border-bottom-color: var(--text);
  }
  .pill {
    width: fit-content;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--hover);
  }
  .pill button {
    height: calc(var(--control) - 0.375rem);
    padding: 0 0.625rem;
    border-radius: 0.25rem;
    font-size: var(--text-xs);
  }
  .pill [aria-selected='true'] {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--border);
  }
  .count {
    padding: 0 0.35em;
    border-radius: 1em;
    background: var(--hover);
    font-size: 0.6875rem;
  }
</style>
