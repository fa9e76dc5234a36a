<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import type { ModelChoice } from '../../harness/settings';
  import type { Endpoint } from '../../model/endpoint';
  import { findEndpoint, keyFor, saveEndpoint } from '../../store/settings/endpoints';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { saved } from './saved.svelte';

  interface Props {
    value?: ModelChoice;
    onchange: (choice: ModelChoice) => void;
    /** Opens the endpoint settings. Without it, the picker opens them in a dialog of its own. */
    onmanage?: () => void;
  }

  let { value, onchange, onmanage = () => (isManaging = true) }: Props = $props();

  const MANAGE = 'manage';
  let isManaging = $state(false);

  const endpoints = $derived(saved.all);
  const chosen = $derived(value?.kind === 'scripted' ? undefined : value);
  const current = $derived(endpoints.find(({ id }) => id === chosen?.endpoint));
  const shown = $derived(
    chosen ? chosen.name + (current ? '' : ' (not connected)') : value ? 'Scripted model' : 'Choose a model',
  );

  const optionValue = (id: string, name: string): string => JSON.stringify([id, name]);

  function namesOf(endpoint: Endpoint): string[] {
    const inUse = chosen && endpoint === current ? [chosen.name] : [];
    return [...new Set([endpoint.model, ...inUse, ...endpoint.models])];
  }

  function choose(option: string): void {
    if (option === MANAGE) return onmanage();
    const [endpoint, name] = JSON.parse(option) as [string, string];
    onchange({ kind: 'endpoint', endpoint, name });
  }

  function onconnected({ id, model }: Endpoint): void {
    isManaging = false;
    choose(optionValue(id, model));
  }

  /** So that a model pulled a minute ago is on offer. */
  async function refresh(): Promise<void> {
    const endpoint = current;
    if (!endpoint || endpoint.preset === 'tab') return;
    const { discover } = await import('../../model/check/discover');
    const { models } = (await discover(endpoint, keyFor(endpoint))).endpoint;
    const now = findEndpoint(endpoint.id);
    if (now?.baseUrl === endpoint.baseUrl && String(now.models) !== String(models))
      saveEndpoint({ ...now, models });
  }
</script>

{#if endpoints.length === 0 && !value}
  <Button size="sm" onclick={onmanage}>Connect a model</Button>
{:else}
  {const selected = $derived(chosen && current ? optionValue(current.id, chosen.name) : '')}
  <span class="picker" title={current && `${shown}, from ${current.label}`}>
    <span class="truncate" aria-hidden="true">{shown}</span>
    <ChevronDown />
    <select
      aria-label="Model"
      value={selected}
      onfocus={refresh}
      onchange={({ currentTarget: menu }) => {
        const option = menu.value;
        menu.value = selected;
        choose(option);
      }}
    >
      {#if !selected}<option value="" disabled>{shown}</option>{/if}
      {#each endpoints as endpoint (endpoint.id)}
        <optgroup label={endpoint.label}>
          {#each namesOf(endpoint) as name (name)}
            <option value={optionValue(endpoint.id, name)}>{name}</option>
          {/each}
        </optgroup>
      {/each}
      <option value={MANAGE}>{endpoints.length > 0 ? 'Manage models…' : 'Connect a model…'}</option>
    </select>
  </span>
{/if}

{#if isManaging}
  <Dialog title="Models" size="lg" onclose={() => (isManaging = false)}>
    <Lazy load={() => import('./EndpointSettings.svelte')}>
      {#snippet children(settings)}<settings.default {onconnected} />{/snippet}
    </Lazy>
  </Dialog>
{/if}

<style>
  .picker {
    position: relative;
    display: inline-flex;
    align-items: center;
    gap: 0.25em;
    min-width: 0;
    max-width: 16rem;
    min-height: calc(var(--control) - 0.375rem);
    padding: 0 0.4em 0 0.6em;
    border-radius: var(--radius);
    color: var(--muted);
    font-size: var(--text-xs);
    font-weight: 500;
  }
  .picker:hover {
    background: var(--hover);
    color: var(--text);
  }
  .picker:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
  /* A native menu is as wide as its longest option, so it lies unseen over the chosen name. */
  select {
    position: absolute;
    inset: 0;
    width: 100%;
    min-height: 0;
    color: var(--text);
    opacity: 0;
    cursor: pointer;
  }
</style>
