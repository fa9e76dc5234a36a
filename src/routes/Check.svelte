<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Play from '@lucide/svelte/icons/play';
  import { onDestroy } from 'svelte';
  import { messageOf } from '../../common/errors';
  import Banner from '../components/kit/Banner.svelte';
  import Button from '../components/kit/Button.svelte';
  import CopyButton from '../components/kit/CopyButton.svelte';
  import Spinner from '../components/kit/Spinner.svelte';
  import Tabs from '../components/kit/Tabs.svelte';
  import { bootSandbox } from '../sandbox/boot';
  import { CHECKS, runChecks } from '../sandbox/conformance';
  import { browserFeatures, reportOf, type Run } from '../sandbox/conformance/report';
  import type { Runtime, Sandbox } from '../sandbox/sandbox';
  import { loadPreferences } from '../store/settings/preferences';

  const RUNTIMES = [
    { id: 'embedded', label: 'Embedded' },
    { id: 'webcontainer', label: 'WebContainer' },
  ] as const;
  const ABOUT: Record<Runtime, string> = {
    embedded: 'Runs inside this tab, and contacts nobody.',
    webcontainer: 'Loads its runtime from StackBlitz, whose terms of service then apply.',
  };

  const features = browserFeatures();
  let runtime = $state<Runtime>('embedded');
  let runs = $state<Partial<Record<Runtime, Run>>>({});
  let busy = $state<{ runtime: Runtime; stage: string }>();
  let sandbox: Sandbox | undefined;
  let gone = false;

  const run = $derived(runs[runtime]);
  const stage = $derived(busy?.runtime === runtime ? busy.stage : undefined);
  const failed = $derived(run?.results.filter(({ problem }) => problem !== undefined).length ?? 0);
  const report = $derived(
    run && !stage ? reportOf(navigator.userAgent, features, run, CHECKS.length) : undefined,
  );

  async function check(chosen: Runtime): Promise<void> {
    const onProgress = (next: string): void => void (busy = { runtime: chosen, stage: next });
    const current: Run = $state({ runtime: chosen, results: [] });
    const started = performance.now();
    runs[chosen] = current;
    onProgress('Starting');
    try {
      sandbox = await bootSandbox(chosen, { onProgress, webContainerKey: loadPreferences().webContainerKey });
      current.bootMilliseconds = Math.round(performance.now() - started);
      onProgress('Checking');
      for await (const result of gone ? [] : runChecks(sandbox)) {
        if (gone) break;
        current.results.push(result);
      }
    } catch (error) {
      current.bootProblem = messageOf(error);
    } finally {
      busy = undefined;
      await sandbox?.dispose();
    }
  }

  onDestroy(() => {
    gone = true;
    void sandbox?.dispose();
  });
</script>

{#snippet mark(passed: boolean, yes: string, no: string)}
  <span class={['mark', passed ? 'passed' : 'failed']} role="img" aria-label={passed ? yes : no}>
    {#if passed}<CircleCheck />{:else}<CircleX />{/if}
  </span>
{/snippet}

<div class="page">
  <header class="stack">
    <h1>Check this browser</h1>
    <p class="muted">
      Runs the checks that every Tabwright sandbox must pass, in an empty one. Your sessions are not touched.
    </p>
  </header>

  <ul class="features plain-list row wrap" aria-label="Browser features">
    {#each features as { name, present, without } (name)}
      <li class="row">
        {@render mark(present, 'Present', 'Missing')}
        <span>
          {name}{#if !present}<span class="muted">: {without}</span>{/if}
        </span>
      </li>
    {/each}
  </ul>

  <section class="card stack" aria-label="Sandbox checks">
    <div class="row wrap">
      <Tabs label="Runtime" tabs={RUNTIMES} bind:selected={runtime} variant="pill" />
      <span class="about grow muted small">{ABOUT[runtime]}</span>
      <Button variant="primary" icon={Play} disabled={busy !== undefined} onclick={() => check(runtime)}>
        Run {CHECKS.length} checks
      </Button>
    </div>

    {#if stage}
      <Banner title={run?.results.length ? `${run.results.length} of ${CHECKS.length} done…` : `${stage}…`} />
    {:else if report !== undefined}
      <Banner
        tone={run?.bootProblem || failed ? 'danger' : 'ok'}
        title={run?.bootProblem
          ? 'It did not start.'
          : `${CHECKS.length - failed} of ${CHECKS.length} checks passed.`}
      >
        {run?.bootProblem}
        {#snippet actions()}<CopyButton text={() => report}>Copy report</CopyButton>{/snippet}
      </Banner>
    {/if}

    <ol class="plain-list" aria-label="Checks">
      {#each CHECKS as { name }, index (name)}
        {const result = $derived(run?.results[index])}
        <li>
          {#if result}
            {@render mark(result.problem === undefined, 'Passed', 'Failed')}
          {:else if stage === 'Checking' && index === run?.results.length}
            <span class="mark"><Spinner /></span>
          {:else}
            <span class="mark waiting" aria-hidden="true"><Circle /></span>
          {/if}
          <span class="grow">
            {name}
            {#if result?.problem}<span class="problem failed mono">{result.problem}</span>{/if}
          </span>
          {#if result}<span class="time muted small numeric">{result.milliseconds} ms</span>{/if}
        </li>
      {/each}
    </ol>
  </section>
</div>

<style>
  .features {
    gap: 0.5rem 1.25rem;
  }

  .about {
    min-width: 12rem;
  }

  ol li {
    display: flex;
    gap: 0.625rem;
    padding: 0.375rem 0;
    border-top: 1px solid var(--border);
  }

  .mark {
    display: flex;
    flex: none;
    align-items: center;
    height: 1lh;
  }

  .passed {
    color: var(--ok);
  }

  .failed {
    color: var(--danger);
  }

  .waiting {
    color: var(--border-strong);
  }

  .problem {
    display: block;
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  .time {
    flex: none;
  }
</style>
