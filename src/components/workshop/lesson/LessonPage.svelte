<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { OpenLesson } from '../../../workshop/lesson-link';
  import Tabs from '../../kit/Tabs.svelte';
  import { rem } from '../../shell/appearance.svelte';
  import CodePane from './CodePane.svelte';
  import Controls from './Controls.svelte';
  import { useEngine } from '../engine';
  import LessonHeader from './LessonHeader.svelte';
  import LessonText from './LessonText.svelte';
  import { presenter } from './presenter.svelte';
  import RunPane from './RunPane.svelte';
  import SharedNotice from './SharedNotice.svelte';
  import { provideWork, Work } from './work.svelte';

  let { opened }: { opened: OpenLesson } = $props();

  const engine = useEngine();
  const work = provideWork(
    untrack(() => new Work(opened, engine, presenter.on ? presenter.store : undefined)),
  );

  let width = $state(innerWidth);
  const narrow = $derived(width < 46 * rem());
  const tab = $derived(work.tab === 'lesson' && !narrow ? 'code' : work.tab);
  const tabs = $derived([
    ...(narrow ? [{ id: 'lesson' as const, label: 'Lesson' }] : []),
    { id: 'code' as const, label: 'Your code' },
    { id: 'run' as const, label: 'The run' },
  ]);

  onMount(() => () => engine.stop());
</script>

<svelte:head><title>{work.lesson.title} · Tabwright</title></svelte:head>
<svelte:window onstorage={() => work.reread()} />

{#snippet paneTabs()}
  <Tabs label="Parts of the page" {tabs} selected={tab} onselect={(id) => (work.tab = id)} />
{/snippet}

<div class="lesson" bind:clientWidth={width}>
  <LessonHeader />
  <main class={{ narrow, presenting: presenter.on }}>
    {#if narrow}{@render paneTabs()}{/if}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section class="text column" hidden={narrow && tab !== 'lesson'} tabindex="0" aria-label="The lesson">
      {#if opened.shared}<div class="notice"><SharedNotice /></div>{/if}
      <LessonText />
    </section>
    <div class="bench column" hidden={tab === 'lesson'}>
      {#if !narrow}{@render paneTabs()}{/if}
      <div class="pane column" hidden={tab !== 'code'}><CodePane roomy={!narrow && !presenter.on} /></div>
      <div class="pane column" hidden={tab !== 'run'}><RunPane /></div>
      <Controls />
    </div>
  </main>
</div>

<style>
  .lesson,
  .column,
  .narrow {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .lesson {
    position: fixed;
    inset: 0;
    background: var(--surface);
  }
  main:not(.narrow) {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(21rem, 33%, 34rem) minmax(0, 1fr);
    min-height: 0;
  }
  main.presenting {
    grid-template-columns: 42% minmax(0, 1fr);
  }
  main,
  .text,
  .bench,
  .pane {
    flex: 1;
  }
  .text {
    position: relative;
    overflow: auto;
    border-right: 1px solid var(--border);
    outline-offset: -2px;
    background: var(--bg);
  }
  .notice {
    padding: 0.75rem 0.75rem 0;
  }
  .bench {
    container: session / inline-size;
    --gutter: 2.25rem;
    --margin: 0.75rem;
  }
  .pane {
    overflow: auto;
  }
</style>
