<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import Monitor from '@lucide/svelte/icons/monitor';
  import MousePointerClick from '@lucide/svelte/icons/mouse-pointer-click';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import Smartphone from '@lucide/svelte/icons/smartphone';
  import type { Snippet } from 'svelte';
  import { watchPreviewLeak } from '../../../runtime/preview/containment';
  import { pickElement } from '../../../runtime/preview/pick-element';
  import type { Tab, TabState } from '../../../runtime/preview/tab';
  import { SCREENS } from '../../../runtime/preview/viewport';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import { attempt } from '../kit/toast.svelte';
  import Console from './Console.svelte';
  import { aboutElement, aboutError } from './messages';
  import Stage from './Stage.svelte';

  interface Props {
    tab: Tab | undefined;
    /** Given where the page is one of the project's files. */
    readHtml?: (path: string) => Promise<Uint8Array | undefined>;
    networkOpen: boolean;
    byAgent: boolean;
    onmessage?: (text: string) => void;
    chooser: Snippet;
    /** In place of the page, when there is no tab. */
    empty: Snippet;
    notice: Snippet;
  }

  let { tab, readHtml, networkOpen, byAgent, onmessage, chooser, empty, notice }: Props = $props();

  const NO_PAGE: TabState = { path: '', canGoBack: false, console: [] };
  const WIDTHS = [
    { name: 'phone', label: 'Phone width', icon: Smartphone },
    { name: 'desktop', label: 'Desktop width', icon: Monitor },
  ] as const;

  let shown = $derived(tab?.state ?? NO_PAGE);
  /** Without one, the page is as wide as the pane. */
  let screen = $state<keyof typeof SCREENS>();
  let pointing = $state(false);
  let network = $state.raw<{ leak?: string }>();

  $effect(() => tab?.subscribe((next) => (shown = next)));
  $effect(() => watchPreviewLeak((leak) => (network = { leak })));

  const reload = (): void => void tab?.go(0);
  const stopPointing = (): void => void tab?.page?.stopPicking().catch(() => {});

  async function point(): Promise<void> {
    if (pointing || !tab) return stopPointing();
    pointing = true;
    const element = await pickElement(tab, readHtml).finally(() => (pointing = false));
    if (element) onmessage?.(aboutElement(element, shown.path));
  }

  function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('path')).trim();
    void tab?.open(typed.replace(/^(https?:\/\/[^/]*|localhost:\d+)?\/*/, '/'));
  }
</script>

<svelte:window onkeydown={({ key }) => pointing && key === 'Escape' && stopPointing()} />

<section aria-label="Preview">
  <form class="row" {onsubmit}>
    <Button
      variant="ghost"
      icon={ArrowLeft}
      label="Back"
      repeatable
      disabled={!shown.canGoBack}
      onclick={() => void tab?.go(-1)}
    />
    <Button variant="ghost" icon={RotateCw} label="Reload" disabled={!tab} onclick={reload} />
    {@render chooser()}
    <input
      class="grow mono"
      name="path"
      aria-label="Address"
      value={shown.path}
      disabled={!tab}
      autocomplete="off"
      spellcheck="false"
    />
    {#if onmessage}
      <Button
        variant="ghost"
        icon={MousePointerClick}
        label="Point at an element"
        aria-pressed={pointing}
        disabled={!tab || Boolean(shown.error)}
        onclick={() => void attempt(point)}
      />
    {/if}
    {#each WIDTHS as { name, label, icon } (name)}
      <Button
        variant="ghost"
        {icon}
        {label}
        aria-pressed={screen === name}
        disabled={!tab}
        onclick={() => (screen = screen === name ? undefined : name)}
      />
    {/each}
  </form>

  <Stage {tab} width={screen && SCREENS[screen].width} covered={!tab || Boolean(shown.error)}>
    {#if !tab}
      {@render empty()}
    {:else if shown.error}
      <Empty title="The page did not load">
        {shown.error}
        {#snippet actions()}<Button onclick={reload}>Try again</Button>{/snippet}
      </Empty>
    {/if}
  </Stage>
  {@render notice()}

  {#if tab}
    <Console
      entries={shown.console}
      onclear={() => tab?.clearConsole()}
      onfix={onmessage && ((entry) => onmessage(aboutError(entry, shown.path)))}
    >
      {#if pointing}
        <span class="pointing" role="status">Click an element, or press Esc.</span>
      {:else if networkOpen}
        Served by WebContainer. This page can reach the network. Other sites must allow it, by CORS or CORP.
      {:else if network?.leak}
        <span title={network.leak}>Requests are blocked, but a page built to leak data can, by WebRTC.</span>
      {:else if network}
        Network blocked
      {/if}
      {#if byAgent}<Badge tone="accent" title="You and the agent share this page">Agent’s tab</Badge>{/if}
    </Console>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  form {
    gap: 0.125rem;
    padding: 0.375rem 0.5rem;
    border-bottom: 1px solid var(--border);
  }

  input {
    width: 0;
    margin-inline: 0.125rem;
    font-size: var(--text-sm);
  }

  .pointing {
    color: var(--accent);
    font-weight: 500;
  }
</style>
