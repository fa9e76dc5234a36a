<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { untrack, type Snippet } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import { openFrame } from '../../../runtime/preview/open-frame';
  import { get, type Loaded } from '../../../runtime/preview/protocol';
  import type { Site } from '../../../runtime/preview/site';
  import type { PortRequest } from '../../sandbox/sandbox';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';

  interface Props {
    /** A site to show in the closed frame, or the address of a WebContainer server. */
    source: Site | URL;
    start: string;
    revision: unknown;
    picker: Snippet;
  }

  let { source, start, revision, picker }: Props = $props();

  const MAX_PROBLEMS = 20;
  let trail = $state([untrack(() => start)]);
  const path = $derived(trail.at(-1) ?? '/');
  let shown = $state.raw<{ page: Loaded } | { url: string } | { error: string }>();
  let problems = $state<string[]>([]);
  let latest: PortRequest | undefined;

  function moved(next: string, how: 'push' | 'replace'): void {
    trail = [...(how === 'push' && next !== path ? trail : trail.slice(0, -1)), next].slice(-100);
  }

  async function visit(request: PortRequest, how: 'push' | 'replace'): Promise<void> {
    latest = request;
    const next =
      source instanceof URL
        ? { url: source.origin + request.path }
        : await source.load(request).then(
            (page) => ({ page }),
            (error) => ({ error: messageOf(error) }),
          );
    if (latest !== request) return;
    moved('page' in next ? next.page.path : request.path, how);
    problems = [];
    shown = next;
  }

  const reload = (): Promise<void> => visit(get(path), 'replace');

  function back(): void {
    if (trail.length < 2) return;
    trail.pop();
    void reload();
  }

  function report(problem: string): void {
    if (problems.length < MAX_PROBLEMS && !problems.includes(problem)) problems.push(problem);
  }

  function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('path')).trim();
    void visit(get(typed.replace(/^(https?:\/\/[^/]*|localhost:\d+)?\/*/, '/')), 'push');
  }

  const frameFor = (page: Loaded) => (element: HTMLElement) =>
    untrack(() =>
      openFrame(element, source as Site, page, {
        navigate: (request) => void visit(request, 'push'),
        moved,
        back,
        report,
      }),
    );

  $effect(() => {
    // A dev server reloads its own page.
    if (!(source instanceof URL)) void revision;
    untrack(reload);
  });
</script>

<form class="row" {onsubmit}>
  <Button variant="ghost" icon={ArrowLeft} label="Back" disabled={trail.length < 2} onclick={back} />
  <Button variant="ghost" icon={RotateCw} label="Reload" onclick={reload} />
  {@render picker()}
  <input
    class="grow mono"
    name="path"
    aria-label="Address"
    value={path}
    autocomplete="off"
    spellcheck="false"
  />
</form>

{#key shown}
  <div class="stage">
    {#if shown && 'page' in shown}
      <div class="frame" {@attach frameFor(shown.page)}></div>
    {:else if shown && 'url' in shown}
      <iframe
        title="Preview"
        src={shown.url}
        sandbox="allow-scripts allow-same-origin allow-forms allow-modals"
        allow="cross-origin-isolated"
      ></iframe>
    {:else if shown}
      <Empty title="The page did not load">
        {shown.error}
        {#snippet actions()}<Button onclick={reload}>Try again</Button>{/snippet}
      </Empty>
    {/if}
  </div>
{/key}

<div role="log" aria-label="Problems in the page">
  {#if problems.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls.) -->
    <ul class="plain-list mono" tabindex="0">
      {#each problems as problem (problem)}<li>{revealed(problem)}</li>{/each}
    </ul>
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

  ul {
    max-height: 7rem;
    padding: 0.375rem 0.75rem;
    overflow: auto;
    border-top: 1px solid var(--border);
    background: var(--warn-soft);
    color: var(--warn);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }
</style>
