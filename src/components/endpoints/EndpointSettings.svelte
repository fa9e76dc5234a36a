<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import type { Endpoint } from '../../model/endpoint';
  import { forgetModel } from '../../model/tab/files';
  import { removeEndpoint, setDefaultEndpoint } from '../../store/settings/endpoints';
  import Button from '../kit/Button.svelte';
  import { attempt, toast } from '../kit/toast.svelte';
  import ConnectForm from './ConnectForm.svelte';
  import { saved } from './saved.svelte';
  import SavedEndpoint from './SavedEndpoint.svelte';

  let { onconnected }: { onconnected?: (endpoint: Endpoint) => void } = $props();

  /** The id of the endpoint whose form is open, or 'new'. */
  let open = $state(saved.all.length === 0 ? 'new' : undefined);

  function ondone(endpoint: Endpoint): void {
    open = undefined;
    toast(`${endpoint.model} is ready.`, { tone: 'ok' });
    onconnected?.(endpoint);
  }

  function use(endpoint: Endpoint): void {
    setDefaultEndpoint(endpoint.id);
    onconnected?.(endpoint);
  }

  async function remove({ id, preset, baseUrl }: Endpoint): Promise<void> {
    removeEndpoint(id);
    if (saved.all.length === 0) open = 'new';
    if (preset === 'tab' && saved.all.every((other) => other.baseUrl !== baseUrl)) await forgetModel(baseUrl);
  }
</script>

<div class="stack">
  {#if open !== 'new'}
    <ul class="plain-list" aria-label="Saved models">
      {#each saved.all as endpoint (endpoint.id)}
        {const isDefault = $derived(endpoint.id === saved.default?.id)}
        <li class="stack">
          <SavedEndpoint
            {endpoint}
            {isDefault}
            use={onconnected ? 'Use' : isDefault ? undefined : 'Make default'}
            onuse={() => use(endpoint)}
            onedit={() => (open = endpoint.id)}
            onremove={() => attempt(() => remove(endpoint))}
          />
          {#if open === endpoint.id}
            <ConnectForm existing={endpoint} {ondone} oncancel={() => (open = undefined)} />
          {/if}
        </li>
      {/each}
    </ul>
    <div><Button icon={Plus} onclick={() => (open = 'new')}>Add a model</Button></div>
  {:else}
    <ConnectForm {ondone} oncancel={saved.all.length > 0 ? () => (open = undefined) : undefined} />
  {/if}
</div>

<style>
  li {
    padding-block: 0.75rem;
    border-bottom: 1px solid var(--border);
  }
  li:first-child {
    padding-top: 0;
  }
</style>
