<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Dot from '@lucide/svelte/icons/dot';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Wrench from '@lucide/svelte/icons/wrench';
  import type { Snippet } from 'svelte';
  import { counted } from '../../../common/words';
  import type { ConsoleEntry } from '../../../runtime/preview/tab';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';

  /** Errors since the last edit always show. Opened, it lists all that the page logged. `children` share its bar. */
  interface Props {
    entries: ConsoleEntry[];
    onclear: () => void;
    onfix?: (entry: ConsoleEntry) => void;
    children: Snippet;
  }

  let { entries, onclear, onfix, children }: Props = $props();

  const ICONS = { log: Dot, warn: TriangleAlert, error: CircleX };

  let open = $state(false);
  let atEnd = true;
  const errors = $derived(entries.filter(({ level, outdated }) => level === 'error' && !outdated));
  const listed = $derived(open ? entries : errors);

  function follow(list: HTMLElement): void {
    if (open && listed.length > 0 && atEnd) list.scrollTop = list.scrollHeight;
  }
</script>

<div role="log" aria-label={open ? 'Console' : 'Problems in the page'} aria-live={open ? 'off' : 'polite'}>
  {#if listed.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls.) -->
    <ul
      class={['plain-list', { open }]}
      tabindex="0"
      onscroll={({ currentTarget: list }) =>
        (atEnd = list.scrollHeight - list.clientHeight - list.scrollTop < 8)}
      {@attach follow}
    >
      {#each listed as entry (entry.id)}
        {const { level, text, source, count, outdated } = $derived(entry)}
        {const Icon = $derived(ICONS[level])}
        <li class={level}>
          <Icon role="img" aria-label={level} />
          <samp>
            {revealed(text)}{#if source}<span class="muted">{revealed(` (${source})`)}</span>{/if}
          </samp>
          {#if level === 'error' && outdated}<Badge>Before the last edit</Badge>{/if}
          {#if count > 1}<Badge>×{count}</Badge>{/if}
          {#if level === 'error' && onfix}
            <Button size="sm" icon={Wrench} onclick={() => onfix(entry)}>Ask the agent to fix this</Button>
          {/if}
        </li>
      {/each}
    </ul>
  {:else if open}
    <p class="nothing muted small">The page has logged nothing.</p>
  {/if}
</div>

<footer class="row">
  <Button
    variant="ghost"
    size="sm"
    icon={open ? ChevronDown : ChevronUp}
    aria-expanded={open}
    repeatable
    onclick={() => (open = !open)}
  >
    Console
    {#if errors.length > 0}
      <Badge tone="danger">{counted(errors.length, 'error')}</Badge>
    {:else if entries.length > 0}
      <Badge>{entries.length}</Badge>
    {/if}
  </Button>
  {#if listed.length > 0}
    <Button variant="ghost" size="sm" icon={Ban} label="Clear the console" onclick={onclear} />
  {/if}
  <div class="note row grow muted small">{@render children()}</div>
</footer>

<style>
  ul,
  .nothing,
  footer {
    border-top: 1px solid var(--border);
  }
  ul {
    max-height: min(7.5rem, 20dvh);
    overflow: auto;
    font-size: var(--text-xs);
  }
  .open,
  .nothing {
    height: min(12rem, 25dvh);
    max-height: none;
  }
  .nothing {
    padding: 0.5rem 0.75rem;
  }
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 0.25rem 0.5rem;
    padding: 0.3125rem 0.5rem 0.3125rem 0.75rem;
    border-bottom: 1px solid var(--border);
  }
  ul:not(.open) li:last-child {
    border: 0;
  }
  samp {
    flex: 1 1 14rem;
    min-width: 0;
    font-family: var(--mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .warn {
    background: var(--warn-soft);
    color: var(--warn);
  }
  .error {
    background: var(--danger-soft);
    color: var(--danger);
  }
  footer {
    gap: 0.125rem;
    padding: 0.25rem 0.625rem 0.25rem 0.25rem;
  }
  .note {
    justify-content: end;
    text-align: end;
  }
</style>
