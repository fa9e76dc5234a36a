<script lang="ts">
  import { onMount } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import { counted, formatBytes } from '../../../common/words';
  import { isSecretPath } from '../../projects/new-session';
  import { openProject, type Offer } from '../../projects/open-project';
  import { surveyProject, type Extra, type Survey } from '../../projects/survey';
  import { openStore } from '../../store/open';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { revealed } from '../kit/inert';
  import Spinner from '../kit/Spinner.svelte';
  import Switch from '../kit/Switch.svelte';
  import { toast } from '../kit/toast.svelte';
  import { defaultRuntime } from '../settings/default-runtime';
  import { askToKeepStorage } from './eviction';
  import PathList from './PathList.svelte';

  let { offer, onopen, onclose }: { offer: Offer; onopen: (id: string) => void; onclose: () => void } =
    $props();

  const EXTRAS: { extra: Extra; label: string; hint: string }[] = [
    {
      extra: 'node_modules',
      label: 'Bring node_modules',
      hint: 'Without it, npm install fetches the packages.',
    },
    { extra: '.git', label: 'Bring .git', hint: 'For git log, diff and blame in the sandbox.' },
    { extra: 'ignored', label: 'Bring what .gitignore lists', hint: 'Such as build output that tests need.' },
  ];

  let wanted = $state.raw<Extra[]>([]);
  let survey = $state.raw<Survey>();
  let stage = $state<'looking' | 'asking' | 'opening'>('looking');
  let done = $state(0);
  let failure = $state<string>();
  const cancelled = new AbortController();

  const files = $derived(survey?.found.filter(({ opened }) => opened) ?? []);
  const secrets = $derived(files.filter(({ path }) => isSecretPath(path)));
  const surveyed = $derived(survey !== undefined);
  const problem = $derived(failure ?? survey?.problem);

  async function look(extras: Extra[]): Promise<void> {
    [wanted, stage, failure] = [extras, 'looking', undefined];
    const latest = await surveyProject(offer.source, extras).catch(fail);
    if (wanted !== extras) return;
    // A survey that ends at a limit has not seen all, and no switch should vanish under the user's hand.
    for (const extra of survey?.extras ?? []) latest?.extras.add(extra);
    [survey, stage] = [latest, 'asking'];
  }

  async function open(): Promise<void> {
    if (!survey) return;
    [stage, failure] = ['opening', undefined];
    try {
      const { record, skipped } = await openProject(
        await openStore(),
        { ...offer, runtime: await defaultRuntime() },
        { ...survey, wanted },
        (count) => {
          cancelled.signal.throwIfAborted();
          done = count;
        },
      );
      for (const { path, reason } of skipped)
        toast(`Left out ${revealed(path)}, ${reason}.`, { tone: 'warn' });
      void askToKeepStorage();
      if (!cancelled.signal.aborted) onopen(record.id);
    } catch (error) {
      fail(error);
    }
  }

  function fail(error: unknown): undefined {
    [stage, failure] = ['asking', messageOf(error)];
  }

  onMount(() => {
    void look([]).then(async () => {
      const nothingToSay = survey?.skipped.length === 0 && secrets.length === 0 && !problem;
      if (nothingToSay && !cancelled.signal.aborted) await open();
    });
    return () => cancelled.abort();
  });
</script>

{#snippet withoutPackages()}
  <Button size="sm" onclick={() => look(wanted.filter((extra) => extra !== 'node_modules'))}>
    Leave node_modules out
  </Button>
{/snippet}

<Dialog title="Open {revealed(offer.source.name)}" {onclose}>
  <div class="stack">
    <p class="row numeric" role="status">
      {#if stage === 'looking'}<Spinner /> Looking through it…
      {:else if stage === 'opening'}<Spinner /> Copying {counted(files.length, 'file')} into this browser…
      {:else if survey && !survey.problem}{counted(files.length, 'file')}, {formatBytes(survey.bytes)}{/if}
    </p>
    {#if problem}
      <Banner tone="danger" actions={wanted.includes('node_modules') ? withoutPackages : undefined}>
        {revealed(problem)}
      </Banner>
    {/if}

    {#if stage === 'opening'}
      <progress aria-label="Files read" value={done} max={survey?.found.length}></progress>
    {:else if survey}
      {#each EXTRAS.filter(({ extra }) => survey?.extras.has(extra)) as { extra, label, hint } (extra)}
        <Switch
          {label}
          {hint}
          checked={wanted.includes(extra)}
          onchange={(on) => look(on ? [...wanted, extra] : wanted.filter((other) => other !== extra))}
        />
      {/each}
      {#if survey.skipped.length > 0}
        <h3 class="eyebrow">Left out</h3>
        <PathList label="Left out" items={survey.skipped} />
      {/if}
      {#if secrets.length > 0}
        <h3 class="eyebrow">Withheld as possible secrets</h3>
        <PathList label="Withheld" items={secrets} />
        <p class="muted small">The agent gets these only if you admit them, under Files.</p>
      {/if}
    {/if}
  </div>
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button
      variant="primary"
      disabled={stage !== 'asking' || !survey || !!survey.problem}
      onclick={open}
      {@attach (button: HTMLElement) => void (surveyed && button.focus())}
    >
      Open
    </Button>
  {/snippet}
</Dialog>

<style>
  progress {
    width: 100%;
    accent-color: var(--accent);
  }
  h3 {
    margin-block: 0.25rem -0.375rem;
  }
</style>
