<script lang="ts">
  import type { Task } from '../../workshop/lab/tasks';

  let { tasks, chosen, onchange }: { tasks: Task[]; chosen: string[]; onchange: (ids: string[]) => void } =
    $props();

  const GROUPS = [
    { legend: 'Practice tasks', heldOut: false },
    { legend: 'Held-out tasks', heldOut: true },
  ];

  function choose(id: string, on: boolean): void {
    onchange(tasks.map((task) => task.id).filter((other) => (other === id ? on : chosen.includes(other))));
  }
</script>

<div class="card groups">
  {#each GROUPS as { legend, heldOut } (legend)}
    <fieldset>
      <legend class="eyebrow">{legend}</legend>
      {#each tasks.filter((task) => task.heldOut === heldOut) as { id, title, prompt } (id)}
        <label class="row" title={prompt}>
          <input
            type="checkbox"
            checked={chosen.includes(id)}
            onchange={({ currentTarget }) => choose(id, currentTarget.checked)}
          />
          <span class="mono">{id}</span>
          <span class="muted">{title}</span>
        </label>
      {/each}
    </fieldset>
  {/each}
</div>

<style>
  .groups {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 18rem), 1fr));
    gap: 0.75rem 2.75rem;
  }
  legend {
    padding: 0 0 0.25rem;
  }
  label {
    min-height: 1.625rem;
    font-size: var(--text-sm);
  }
  .mono {
    flex: 0 0 4.25rem;
  }
</style>
