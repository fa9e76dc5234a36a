<script lang="ts">
  import Radar from '@lucide/svelte/icons/radar';
  import { counted } from '../../../common/words';
  import { findLocalServers, type Discovery } from '../../model/check/discover';
  import Button from '../kit/Button.svelte';
  import Spinner from '../kit/Spinner.svelte';

  let { onchoose }: { onchoose: (found: Discovery) => void } = $props();

  let search = $state.raw<Promise<Discovery[]>>();

  async function find(): Promise<Discovery[]> {
    const found = await findLocalServers();
    const likeliest = found.find(({ fault }) => !fault) ?? found[0];
    if (likeliest) onchoose(likeliest);
    return found;
  }

  function describe({ endpoint, fault }: Discovery): string {
    const state = fault ? 'needs a step' : counted(endpoint.models.length, 'model');
    return `${endpoint.label} on port ${new URL(endpoint.baseUrl).port}: ${state}`;
  }
</script>

<div class="row wrap">
  <Button icon={Radar} onclick={() => (search = find())}>Find local models</Button>
  <div class="row wrap muted small" role="status">
    {#await search}
      <Spinner /> Looking on the usual ports
    {:then servers}
      {#each servers ?? [] as found (found)}
        <Button size="sm" variant="ghost" onclick={() => onchoose(found)}>{describe(found)}</Button>
      {:else}
        {servers
          ? 'No server answered. Choose one below to see how to start it.'
          : 'Looks for Ollama, LM Studio, llama.cpp and vLLM.'}
      {/each}
    {/await}
  </div>
</div>
