<script lang="ts">
  import { counted } from '../../../common/words';
  import type { WireBody } from '../../model/model';
  import Button from '../kit/Button.svelte';
  import Code from '../markdown/Code.svelte';

  let { body }: { body: WireBody } = $props();

  let limit = $state(100_000);
  const json = $derived(JSON.stringify(body, null, 2));
</script>

<figure aria-label="Request body"><pre><Code code={json.slice(0, limit)} language="json" /></pre></figure>
{#if json.length > limit}
  <Button onclick={() => (limit *= 8)}>Show more ({counted(json.length - limit, 'character')} left)</Button>
{/if}
