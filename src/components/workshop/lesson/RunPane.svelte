<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Badge from '../../kit/Badge.svelte';
  import Empty from '../../kit/Empty.svelte';
  import { formatCount } from '../../kit/format';
  import { revealed } from '../../kit/inert';
  import Spinner from '../../kit/Spinner.svelte';
  import Tabs from '../../kit/Tabs.svelte';
  import Problems from './Problems.svelte';
  import SessionView from './SessionView.svelte';
  import { useWork } from './work.svelte';

  const work = useWork();
  let chosen = $state<string>();

  const sessions = $derived(work.shown?.recording.sessions ?? []);
  const session = $derived(
    sessions.find(({ id }) => id === chosen) ?? sessions.findLast(({ subagent }) => !subagent),
  );

  const written = (figure: string | number): string =>
    typeof figure === 'number' ? formatCount(figure) : revealed(figure.slice(0, 80));
</script>

{#if work.problems.length > 0 && work.tab === 'run'}<div class="problems stack"><Problems /></div>{/if}
{#if work.shown && session}
  {const { title, model, figures, before } = $derived(work.shown)}
  <div class="summary row wrap">
    <h2>{title}</h2>
    <Badge tone={model ? 'accent' : 'neutral'}>{model ?? 'Scripted model'}</Badge>
    {#if sessions.length > 1}
      <Tabs
        label="Logs"
        variant="pill"
        tabs={sessions}
        selected={session.id}
        onselect={(id) => (chosen = id)}
      />
    {/if}
    <dl class="row wrap numeric" aria-label="Measured in this run">
      {#each Object.entries(figures).slice(0, 8) as [name, figure] (name)}
        {const was = $derived(before?.[name] ?? figure)}
        <div>
          <dt class="muted small">{revealed(name)}</dt>
          <dd>
            <strong>{written(figure)}</strong>
            {#if was !== figure}<span class="muted small">was {written(was)}</span>{/if}
          </dd>
        </div>
      {/each}
    </dl>
  </div>
  {#key session.entries[0]?.id + session.id}<SessionView {session} shown={work.shown} />{/key}
{:else if work.busy === 'run'}
  <p class="waiting row muted" role="status"><Spinner /> Running the harness…</p>
{:else}
  <Empty icon={Play} title="Nothing has run yet">
    A run appears here. At the top is the ribbon, with one bar for each request to the model. Below it are the
    conversation, and the inspector, which shows each request as it was sent.
  </Empty>
{/if}

<style>
  .problems,
  .summary {
    padding: 0.5rem 1rem;
    border-bottom: 1px solid var(--border);
  }
  h2 {
    font-size: var(--text-md);
  }
  dl {
    gap: 0.25rem 1.25rem;
    margin-left: auto;
  }
  dt,
  dd {
    line-height: 1.3;
  }
  .waiting {
    margin: auto;
  }
</style>
