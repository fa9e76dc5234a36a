<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import Sentence from '../kit/Sentence.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { attempt } from '../kit/toast.svelte';
  import StorageNotice from '../projects/StorageNotice.svelte';
  import { sessionHref } from '../shell/route';
  import { useView } from './view.svelte';

  let { alertsOnly, onreplay }: { alertsOnly: boolean; onreplay: () => void } = $props();

  const view = useView();
  const dismissed = new SvelteSet<string>();

  const { record, sandbox, problem, project, warnings } = $derived(view.state);
  const untestable = $derived(
    view.settings.verify &&
      record.origin !== 'empty' &&
      project &&
      !project.tests.runnable &&
      project.tests.reason,
  );
  const link = $derived(view.link);
  const restart = (): Promise<boolean> => attempt(() => view.session.restart());
</script>

<div class={['notices', { alertsOnly }]}>
  <StorageNotice session={view.session} state={view.state} />

  {#if link}
    <Lazy load={() => import('../share/LinkNotice.svelte')}>
      {#snippet children(notice)}<notice.default {link} {onreplay} />{/snippet}
    </Lazy>
  {/if}

  {#if record.origin === 'lab'}
    <Banner tone="accent" title="This is a run from the lab bench.">
      What you do here does not change its result.
      {#snippet actions()}<Button size="sm" href="#/workshop/lab">Back to the bench</Button>{/snippet}
    </Banner>
  {/if}

  {#if record.parent}
    {const href = $derived(sessionHref(record.parent.session))}
    <Banner tone="accent" title="This is a subagent’s log.">
      It began with a fresh context, and only its answer went back.
      {#snippet actions()}<Button size="sm" {href}>Back to its parent</Button>{/snippet}
    </Banner>
  {:else if !view.writer}
    <Banner tone="accent" title="Another tab has this session.">
      This one follows along, and takes over when the other closes.
    </Banner>
  {:else if sandbox.status === 'failed' && problem?.kind !== 'storage'}
    <Banner tone="danger" title="The sandbox did not start.">
      {sandbox.message}
      {#snippet actions()}
        <Button size="sm" onclick={restart}>Try again</Button>
        {#if view.settings.runtime !== 'embedded'}
          <Button size="sm" onclick={() => attempt(() => view.session.configure({ runtime: 'embedded' }))}>
            Use the embedded runtime
          </Button>
        {/if}
      {/snippet}
    </Banner>
  {/if}

  {#if project?.policy && 'problem' in project.policy}
    <Banner tone="danger" title="Every call is denied until policy.json is mended or removed:">
      {revealed(project.policy.problem)}.
    </Banner>
  {/if}

  {#if problem?.kind === 'storage'}
    <Banner tone="danger" title="The session could not be saved.">
      {problem.message}
      {#snippet actions()}<Button size="sm" onclick={restart}>Restart from what is stored</Button>{/snippet}
    </Banner>
  {/if}

  {#if problem?.kind === 'unstoppable'}
    <Banner tone="danger" title="WebContainer could not stop a program.">
      {problem.message}
      {#snippet actions()}<Button size="sm" onclick={restart}>Restart the sandbox</Button>{/snippet}
    </Banner>
  {/if}

  {#each new Set([...(problem?.kind === 'crash' ? [problem.message] : []), ...warnings]) as text (text)}
    {#if !dismissed.has(text)}<Banner tone="warn" ondismiss={() => dismissed.add(text)}>
        {revealed(text)}
      </Banner>{/if}
  {/each}

  {#if untestable && view.steps.length === 0 && !dismissed.has(untestable)}
    <Banner title="Tests cannot run here." ondismiss={() => dismissed.add(untestable)}>
      <Sentence text={untestable} /> Answers that change code will be marked unverified.
    </Banner>
  {/if}
</div>

<style>
  .notices {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 0.375rem;
    max-height: 35%;
    overflow: auto;
  }
  .notices:has(> :global(*)) {
    padding: 0.5rem var(--margin) 0.25rem;
  }
  .alertsOnly:not(:has(:global([role='alert'], dialog))) {
    display: none;
  }
</style>
