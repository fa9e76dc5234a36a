<script lang="ts">
  import Lazy from '../components/kit/Lazy.svelte';
  import Bench from '../components/lab/Bench.svelte';
  import { loadTasks } from '../workshop/lab/tasks';

  async function read(name: string): Promise<string> {
    const response = await fetch(`lab/${name}`);
    if (!response.ok) throw new Error(`lab/${name} answered ${response.status}.`);
    return response.text();
  }
</script>

<div class="page">
  <div class="stack">
    <a class="small" href="#/workshop">Workshop</a>
    <h1>Lab bench</h1>
    <p class="muted">
      Does a change to the harness help? Run both versions over the same tasks and find out. Each run gets a
      fresh sandbox with no network, and is judged by tests that the agent cannot change.
    </p>
  </div>
  <Lazy load={() => loadTasks(read)}>{#snippet children(tasks)}<Bench {tasks} />{/snippet}</Lazy>
</div>

<style>
  .page {
    width: min(100%, 62rem);
  }
  a {
    align-self: start;
  }
</style>
