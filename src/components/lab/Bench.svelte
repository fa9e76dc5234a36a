<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { Task } from '../../workshop/lab/tasks';
  import Banner from '../kit/Banner.svelte';
  import { toast } from '../kit/toast.svelte';
  import { goTo } from '../shell/route';
  import { Bench } from './bench.svelte';
  import Capstone from './Capstone.svelte';
  import Comparisons from './Comparisons.svelte';
  import SetupForm from './SetupForm.svelte';

  let { tasks }: { tasks: Task[] } = $props();

  const bench = new Bench(untrack(() => tasks));

  // No agent works out of sight.
  onDestroy(() => {
    if (!bench.running) return;
    bench.stop();
    const action = { label: 'Go back', run: () => goTo('#/workshop/lab') };
    toast('The bench stopped when you left its page. You can continue it there.', { action });
  });
</script>

<svelte:window onstorage={() => bench.reread()} />

{#if bench.unsaved}
  <Banner tone="warn" title="This browser did not store the results.">
    They last until you leave this page, so export what you want to keep.
  </Banner>
{/if}
<SetupForm {bench} />
<Comparisons {bench} />
<Capstone {bench} />
