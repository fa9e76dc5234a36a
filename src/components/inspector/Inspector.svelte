<script lang="ts">
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import { untrack } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import { APIS } from '../../../common/model-apis';
  import Banner from '../kit/Banner.svelte';
  import CopyButton from '../kit/CopyButton.svelte';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';
  import Tabs from '../kit/Tabs.svelte';
  import { PURPOSE_NAMES, sizeOf } from '../ribbon/steps';
  import { useView } from '../session/view.svelte';
  import Change from './Change.svelte';
  import { curlOf } from './curl';
  import PartList from './PartList.svelte';
  import { optionsOf, type Part } from './parts';
  import RawJson from './RawJson.svelte';
  import Reply from './Reply.svelte';
  import { inspect, type Inspected } from './request';

  const view = useView();

  const TABS = [
    { id: 'request', label: 'Request' },
    { id: 'change', label: 'What changed' },
    { id: 'reply', label: 'Reply' },
    { id: 'json', label: 'JSON' },
  ] as const;
  const GROUPS: Record<string, (part: Part) => boolean> = {
    'System prompt': ({ role }) => role === 'system',
    Tools: ({ role }) => role === 'tools',
    Messages: ({ role }) => role !== 'system' && role !== 'tools',
  };

  let tab = $state<(typeof TABS)[number]['id']>('request');
  let inspected = $state.raw<Inspected>();
  let problem = $state<string>();

  // A request builds on earlier ones, so it can be read only once the whole log is here.
  const wanted = $derived(view.state.complete ? view.step?.request.id : undefined);
  // The last request stays on show while the next is read, under its own heading.
  const step = $derived(wanted && view.steps.findLast(({ request }) => request.id === inspected?.id));

  $effect(() => {
    if (!wanted) return;
    const id = wanted;
    untrack(() => view.step && inspect(view.step, view.steps, view.entries, view.session.readBlob))?.then(
      (read) => {
        if (id === wanted) [inspected, problem] = [read, undefined];
      },
      (error) => {
        if (id === wanted) [inspected, problem] = [undefined, messageOf(error)];
      },
    );
  });
</script>

{#if step && inspected}
  {const { body, parts, change } = $derived(inspected)}
  {const { model, purpose } = $derived(step.request)}
  {const { counted } = $derived(sizeOf(step))}
  {const largest = $derived(parts.reduce((most, part) => Math.max(most, part.tokens), 1))}
  <div class="bar row wrap">
    <h3 class="numeric">Step {step.number}</h3>
    <span class="model muted small truncate" title={model.url}>
      {revealed(model.name)}{purpose === 'step' ? '' : `, asked to ${PURPOSE_NAMES[purpose]}`}
    </span>
    <Tabs label="View of the step" variant="pill" tabs={TABS} bind:selected={tab} />
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="body stack" tabindex="0" aria-label="Step {step.number}">
    {#if tab === 'request'}
      {#each Object.entries(GROUPS) as [title, belongs] (title)}
        <PartList
          {title}
          parts={parts.filter(belongs)}
          fresh={change?.added}
          gathered={title === 'Tools'}
          {step}
          {largest}
        />
      {/each}
      {#if parts.length === 0}<p class="muted">
          This request is empty: no prompt, no tools, no messages.
        </p>{/if}
      <p class="options muted small mono">{revealed(optionsOf(body).join(', ').slice(0, 2000))}</p>
    {:else if tab === 'change'}
      <Change {inspected} {step} {largest} />
    {:else if tab === 'json'}
      <RawJson {body} />
    {:else if step.reply}
      <Reply request={step.request} reply={step.reply} />
    {:else}
      <Empty
        title={view.running && step === view.steps.at(-1) ? 'The reply is on its way' : 'No reply came'}
      />
    {/if}
  </section>
  <div class="foot row wrap">
    <span class="note muted small">
      Exactly as sent{model.api && model.api !== 'chat' ? `, to the ${APIS[model.api].label} API` : ''}. Token {counted
        ? 'shares'
        : 'counts'} are estimates.
    </span>
    <div class="copies row">
      <CopyButton text={() => JSON.stringify(body)}>Copy JSON</CopyButton>
      <CopyButton text={() => curlOf(model, body)}>Copy as curl</CopyButton>
    </div>
  </div>
{:else if problem && wanted}
  <div class="body"><Banner tone="danger" title="This request cannot be shown.">{problem}</Banner></div>
{:else if !view.step}
  <Empty icon={ScanSearch} title="Nothing has been sent yet">
    Each request to the model appears here exactly as it left: the prompt, the tools and every message.
  </Empty>
{/if}

<style>
  .bar {
    padding: 0.625rem 1rem 0.375rem;
  }
  .body {
    flex: 1;
    gap: 0.875rem;
    min-height: 0;
    padding: 0.375rem 1rem 1rem;
    overflow: auto;
    outline-offset: -2px;
  }
  .options {
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }
  .foot {
    gap: 0 0.25rem;
    padding: 0.3125rem 0.5rem 0.3125rem 1rem;
    border-top: 1px solid var(--border);
  }
  .copies {
    gap: 0.25rem;
  }
  .model {
    flex: 1 1 4rem;
  }
  .note {
    flex: 1 1 9rem;
  }
</style>
