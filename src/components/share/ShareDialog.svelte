<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { messageOf } from '../../../common/errors';
  import { counted } from '../../../common/words';
  import type { Suggestion } from '../../harness/log/entry';
  import { isStep, lastOf, taskOf } from '../../harness/log/tree';
  import { makeLink, upToEndOfStep, type MadeLink } from '../../share/link/make-link';
  import { keyFor } from '../../store/settings/endpoints';
  import { openStore } from '../../store/open';
  import { saved } from '../endpoints/saved.svelte';
  import Banner from '../kit/Banner.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Field from '../kit/Field.svelte';
  import { revealed } from '../kit/inert';
  import Spinner from '../kit/Spinner.svelte';
  import Switch from '../kit/Switch.svelte';
  import Tabs from '../kit/Tabs.svelte';
  import PathList from '../projects/PathList.svelte';
  import { useView } from '../session/view.svelte';
  import LinkOutput from './LinkOutput.svelte';
  import SecretValues from './SecretValues.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const KINDS = [
    { id: 'run', label: 'The run' },
    { id: 'playground', label: 'A playground' },
  ] as const;

  // The session as it was when the dialog opened: a run that is going on must not change the link.
  const view = useView();
  const { record, history } = untrack(() => ({
    record: view.state.record,
    history: upToEndOfStep(view.branch, view.history.length),
  }));
  const steps = history.filter(isStep).length;
  const used = untrack(modelInUse);

  let kind = $state<'run' | 'playground'>(steps > 0 ? 'run' : 'playground');
  let task = $state(taskOf(history)?.text ?? lastOf(history, 'link')?.task ?? '');
  let preview = $state(untrack(() => view.pane === 'preview'));
  let suggest = $state(true);
  let withSecrets = $state(false);
  let withScreenshots = $state(false);
  const choices = new SvelteMap<string, boolean>();
  let made = $state.raw<MadeLink>();
  let failure = $state<string>();
  let busy = $state(true);

  function modelInUse(): Suggestion | undefined {
    const { model } = view;
    const endpoint = model?.kind === 'endpoint' && saved.all.find(({ id }) => id === model.endpoint);
    return endpoint && endpoint.preset !== 'tab'
      ? { url: endpoint.baseUrl, model: model.name, api: endpoint.api }
      : undefined;
  }

  $effect(() => {
    const request = {
      kind,
      record,
      history,
      task,
      preview,
      suggestion: suggest ? used : undefined,
      secrets: withSecrets ? ('include' as const) : ('leave-out' as const),
      withScreenshots,
      choices: new Map(choices),
      keys: saved.all.flatMap((endpoint) => keyFor(endpoint) ?? []),
    };
    let current = true;
    busy = true;
    const timer = setTimeout(async () => {
      const outcome = await makeLink(await openStore(), request).catch(messageOf);
      if (!current) return;
      [made, failure] = typeof outcome === 'string' ? [undefined, outcome] : [outcome, undefined];
      busy = false;
    }, 150);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  });
</script>

<Dialog title="Share" {onclose}>
  <div class="stack">
    {#if steps > 0}<Tabs label="What to share" tabs={KINDS} bind:selected={kind} />{/if}
    {#if kind === 'run'}
      <p class="muted">
        This branch up to step {steps}: every request, reply and result, and the files at each step. It
        replays with no key, and can be forked with another model.
      </p>
    {:else}
      <p class="muted">
        The files as they stand {view.past ? 'at this step' : 'now'}, a task and the harness settings.
      </p>
      <Field label="Task"><textarea rows="2" bind:value={task}></textarea></Field>
      <Switch
        label="Open on the preview"
        hint="The recipient presses Run to see the app. They need no model for that."
        bind:checked={preview}
      />
    {/if}
    {#if used}
      <Switch
        label="Suggest this model"
        hint="{used.model} at {used.url}. Its key is never shared."
        bind:checked={suggest}
      />
    {/if}

    {#if failure}
      <Banner tone="danger">{revealed(failure)}</Banner>
    {:else if made}
      {const { files, secretFiles, values, subagents } = $derived(made)}
      <details>
        <summary>
          {counted(files.length, 'file')}{subagents > 0 ? ` and ${counted(subagents, 'subagent log')}` : ''},
          without node_modules and .git
        </summary>
        <PathList label="Files in the link" items={files.map((path) => ({ path }))} />
      </details>
      {#if made.screenshots > 0}
        <Switch
          label="Include {counted(made.screenshots, 'screenshot')}"
          hint="A picture cannot be checked for secrets, and makes the link much longer."
          bind:checked={withScreenshots}
        />
      {/if}
      {#if withSecrets || secretFiles.length > 0 || values.length > 0}
        {const removed = $derived(values.filter((each) => each.removed).length)}
        {const leftOut = $derived([...secretFiles, ...(removed > 0 ? [counted(removed, 'value')] : [])])}
        <Switch
          label="Include what looks secret"
          hint={withSecrets
            ? 'Anyone with the link can read what is included.'
            : `Left out: ${revealed(leftOut.join(', ') || 'nothing')}.`}
          bind:checked={withSecrets}
          onchange={() => choices.clear()}
        />
        {#if values.length > 0}
          <SecretValues {values} {choices} />
        {/if}
      {/if}
      <div class="output" inert={busy} aria-busy={busy}>
        <LinkOutput token={made.token} name={made.title || record.project} />
      </div>
    {:else}
      <p class="row muted" role="status"><Spinner /> Making the link</p>
    {/if}
  </div>
</Dialog>

<style>
  summary {
    cursor: pointer;
  }
  details[open] summary {
    margin-bottom: 0.5rem;
  }
  .output {
    padding-top: 1rem;
    border-top: 1px solid var(--border);
  }
  .output[inert] {
    opacity: 0.5;
  }
</style>
