<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import X from '@lucide/svelte/icons/x';
  import { untrack, type Snippet } from 'svelte';
  import type { Site } from '../../../runtime/preview/site';
  import { Tab, type TabState } from '../../../runtime/preview/tab';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';

  interface Props {
    /** A site to show in the closed frame, or the address of a WebContainer server. */
    source: Site | URL;
    start: string;
    picker: Snippet;
    tab?: Tab;
  }

  let { source, start, picker, tab = $bindable() }: Props = $props();

  let shown = $state.raw<TabState>({ path: untrack(() => start), canGoBack: false, console: [] });
  const problems = $derived(shown.console.filter(({ level }) => level === 'error'));

  const openTab = (stage: HTMLElement): (() => void) =>
    untrack(() => {
      const opened = (tab = new Tab(source));
      const stops = [opened.subscribe((next) => (shown = next)), opened.show(stage)];
      void opened.open(start);
      return () => [() => opened.close(), ...stops].forEach((stop) => stop());
    });

  const reload = (): void => void tab?.go(0);

  function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('path')).trim();
    void tab?.open(typed.replace(/^(https?:\/\/[^/]*|localhost:\d+)?\/*/, '/'));
  }
</script>

<form class="row" {onsubmit}>
  <Button
    variant="ghost"
    icon={ArrowLeft}
    label="Back"
    disabled={!shown.canGoBack}
    onclick={() => tab?.go(-1)}
  />
  <Button variant="ghost" icon={RotateCw} label="Reload" onclick={reload} />
  {@render picker()}
  <input
    class="grow mono"
    name="path"
    aria-label="Address"
    value={shown.path}
    autocomplete="off"
    spellcheck="false"
  />
</form>

<div class="stage">
  <div {@attach openTab} style:display={shown.error ? 'none' : undefined}></div>
  {#if shown.error}
    <Empty title="The page did not load">
      {shown.error}
      {#snippet actions()}<Button onclick={reload}>Try again</Button>{/snippet}
    </Empty>
  {/if}
</div>

<div class="problems" role="log" aria-label="Problems in the page">
  {#if problems.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls.) -->
    <ul class="plain-list mono grow" tabindex="0">
      {#each problems as { id, text, source } (id)}<li>
          {revealed(source ? `${text} (${source})` : text)}
        </li>{/each}
    </ul>
    <Button variant="ghost" size="sm" icon={X} label="Clear problems" onclick={() => tab?.clearConsole()} />
  {/if}
</div>

<style>
  form {
    gap: 0.25rem;
    padding: 0.375rem 0.5rem;
    border-bottom: 1px solid var(--border);
  }

  input {
    width: 0;
    font-size: var(--text-sm);
  }

  .stage {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .stage :global(iframe) {
    position: absolute;
    width: 100%;
    height: 100%;
    border: 0;
    /* A page that sets no background expects white. */
    background: Canvas;
    color-scheme: light;
  }

  .problems:has(ul) {
    display: flex;
    align-items: start;
    border-top: 1px solid var(--border);
    background: var(--warn-soft);
  }

  ul {
    max-height: 7rem;
    padding: 0.375rem 0.75rem;
    overflow: auto;
    color: var(--warn);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }
</style>
