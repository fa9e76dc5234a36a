<script lang="ts">
  import { onMount, tick, untrack } from 'svelte';
  import type { Session } from '../../worker/session';
  import Conversation from '../conversation/Conversation.svelte';
  import Dock from '../dock/Dock.svelte';
  import { revealed } from '../kit/inert';
  import { takesText, withMod } from '../kit/keys';
  import Tabs from '../kit/Tabs.svelte';
  import { attempt } from '../kit/toast.svelte';
  import Ribbon from '../ribbon/Ribbon.svelte';
  import { rem } from '../shell/appearance.svelte';
  import { remembered } from '../shell/remembered.svelte';
  import { replaceRoute, sessionHref } from '../shell/route';
  import { announcementOf } from './announcement';
  import { commandsFor } from './commands';
  import Dialogs from './Dialogs.svelte';
  import { goToEntry } from './go-to-entry';
  import Header from './Header.svelte';
  import Notices from './Notices.svelte';
  import Panes from './Panes.svelte';
  import { Replay } from './replay.svelte';
  import Splitter from './Splitter.svelte';
  import { takeFirstMessage } from './take-first-message';
  import { PANE_IDS, PANES, provideView, View } from './view.svelte';

  let { session, at, fullPage }: { session: Session; at?: string; fullPage?: string } = $props();

  const view = provideView(new View(untrack(() => session)));
  const replay = new Replay(view);
  const split = remembered('split', (stored) => Number(stored) || 48);

  let width = $state(innerWidth);
  let height = $state(innerHeight);
  /** The same bound as the `session` container queries. */
  const narrow = $derived(width < 50 * rem());
  /** On a phone, either way up, a question needs the room: what is asked, and why, comes before all else. */
  const questionFirst = $derived(
    view.state.question !== undefined && !view.past && height < (narrow ? 44 : 26) * rem(),
  );
  const paneVisible = $derived(narrow ? view.front === 'pane' : !questionFirst);
  const sideBySide = $derived(!narrow && !questionFirst);

  const commands = $derived(commandsFor(view, replay));
  const title = $derived(view.state.record.title || `New session in ${view.state.record.project}`);
  const tabs = $derived([
    ...(narrow
      ? [{ id: 'conversation' as const, label: 'Conversation', count: view.state.question ? 1 : 0 }]
      : []),
    ...PANE_IDS.map((id) => ({
      id,
      label: PANES[id],
      count: id === 'preview' ? view.state.ports.length : 0,
    })),
  ]);

  $effect(() => session.subscribe((state) => (view.state = state)));
  onMount(() => void takeFirstMessage(view));

  $effect(() => {
    const entry = at;
    if (!entry || !view.state.complete) return;
    untrack(() => {
      // A reload must not come back here.
      replaceRoute(sessionHref(view.state.record.id));
      void attempt(() => goToEntry(view, entry));
    });
  });

  async function write(): Promise<void> {
    [view.cursor, view.front] = [undefined, 'conversation'];
    await tick();
    document.querySelector<HTMLElement>('textarea[name=message]')?.focus();
  }

  const KEYS: Record<string, () => unknown> = {
    '/': write,
    '[': () => replay.step(-1),
    ']': () => replay.step(1),
    '?': () => (view.dialog = 'keys'),
    Escape: () => view.choose(undefined),
  };

  function onkeydown(event: KeyboardEvent): void {
    if (event.defaultPrevented || document.querySelector('dialog[open], [role=menu]:popover-open')) return;
    const plain = !withMod(event) && !takesText(event.target);
    if (withMod(event) && event.key.toLowerCase() === 'k') view.dialog = 'palette';
    else if (plain && KEYS[event.key]) KEYS[event.key]?.();
    else return;
    event.preventDefault();
  }
</script>

<svelte:head><title>{view.state.question ? '● ' : ''}{title} · Tabwright</title></svelte:head>
<svelte:window {onkeydown} />

{#snippet paneTabs()}
  <Tabs
    label="Panes"
    {tabs}
    selected={paneVisible ? view.pane : 'conversation'}
    onselect={(id) => (id === 'conversation' ? (view.front = id) : view.show(id))}
  />
{/snippet}

<div class="workbench" bind:clientWidth={width} bind:clientHeight={height}>
  <Header {title} {commands} {fullPage} />
  <main>
    {#if !questionFirst}<Ribbon {replay} />{/if}
    {#if narrow}{@render paneTabs()}{/if}
    <div
      class="columns"
      style:grid-template-columns={sideBySide ? `${split.value}% 1px minmax(0, 1fr)` : '100%'}
    >
      <div class={['column', { questionFirst }]} hidden={narrow && paneVisible}>
        <h2 class="visually-hidden">Conversation</h2>
        <Notices alertsOnly={questionFirst} onreplay={() => replay.toggle()} />
        <Conversation />
        <Dock {commands} {questionFirst} playing={replay.playing} />
      </div>
      {#if sideBySide}<Splitter bind:percent={split.value} />{/if}
      <div class="column" hidden={!paneVisible}>
        {#if !narrow}{@render paneTabs()}{/if}
        <Panes shown={paneVisible ? view.pane : undefined} />
      </div>
    </div>
    <p class="visually-hidden" aria-live="polite">{revealed(announcementOf(view.state))}</p>
  </main>
</div>

<Dialogs {commands} />

<style>
  .workbench,
  main,
  .column {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .workbench {
    position: fixed;
    inset: 0;
    background: var(--surface);
    container: session / size;
  }
  main {
    --gutter: 2.75rem;
    --margin: 1rem;
    flex: 1;
  }
  /* In a window too short for a question, its buttons can still be reached. */
  .column:first-child {
    overflow: hidden auto;
  }
  .columns {
    display: grid;
    flex: 1;
    grid-template-rows: minmax(0, 1fr);
    min-height: 0;
  }
  /* The model's last words say why it asks. */
  .questionFirst {
    --least-conversation: min(7.5rem, 27%);
  }
  @container session (height < 26rem) and (width > 36rem) {
    .questionFirst {
      flex-direction: row;
    }
    .questionFirst > :global(:last-child) {
      width: 60%;
    }
  }
  @container session (width < 50rem) {
    main {
      --gutter: 2rem;
      --margin: 0.5rem;
    }
  }
</style>
