<script lang="ts">
  import { Prec } from '@codemirror/state';
  import { EditorView, keymap, ViewPlugin } from '@codemirror/view';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import { tick, untrack } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import { LEARNER_FILE, type CheckResult } from '../../../workshop/run/outcome';
  import Editor from '../../files/Editor.svelte';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import { useEngine } from '../engine';
  import { BriefingState } from './briefing.svelte';
  import CheckList from './CheckList.svelte';
  import Examples from './Examples.svelte';
  import Problems from './Problems.svelte';
  import Reference, { REFERENCES } from './Reference.svelte';
  import { replaceCode } from './replace-code';
  import { typedEditing } from './typed-editing';
  import { useWork } from './work.svelte';

  /** `roomy` is false where the editor needs all the space that there is. */
  let { roomy }: { roomy: boolean } = $props();

  const BESIDE = { example: 'Example', ...REFERENCES };

  const work = useWork();
  const briefing = new BriefingState(useEngine(), work.lesson);
  // Code from a link waits for a click.
  if (!work.opened.shared) void briefing.load();

  /** A phone, held either way, has room for the work or for what is read beside it. */
  const phone = new MediaQuery('(width < 30rem), (height < 30rem)');
  let reference = $state<keyof typeof BESIDE | undefined>(untrack(() => roomy) ? 'example' : undefined);
  const covered = $derived(phone.current && reference !== undefined);
  /** What would have been checked, had the code loaded. */
  const unchecked = $derived(
    (briefing.value?.checks ?? []).map((name): CheckResult => ({ name, status: 'broken' })),
  );
  let editor: EditorView | undefined;

  const extensions = [
    typedEditing(),
    EditorView.lineWrapping,
    ViewPlugin.define((view) => ((editor = view), {})),
    // The page runs or checks on these, so they must not add a line.
    Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => true, shift: () => true }])),
  ];

  $effect(() => {
    if (!work.line || !editor) return;
    const { doc } = editor.state;
    const { from, to } = doc.line(Math.min(work.line.number, doc.lines));
    editor.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    untrack(uncover);
    void tick().then(() => editor?.focus());
  });

  $effect(() => {
    if (work.busy) untrack(uncover);
  });

  // A tablet's keyboard makes the page that small too, and must not hide the editor that called it up.
  $effect.pre(() => {
    if (phone.current) reference = undefined;
  });

  function uncover(): void {
    if (covered) reference = undefined;
  }
</script>

<div class="bar row wrap">
  <h2 class="mono">{LEARNER_FILE}</h2>
  <Button
    variant="ghost"
    size="sm"
    icon={RotateCcw}
    label="Go back to the starter"
    disabled={work.progress.code === undefined}
    onclick={() => replaceCode(work, work.lesson.answers.starter, 'Back to the starter.')}
  />
  <span class="grow"></span>
  <div class="row" role="group" aria-label="Read beside it">
    {#each Object.entries(BESIDE) as [id, label] (id)}
      <Button
        variant={reference === id ? 'default' : 'ghost'}
        size="sm"
        aria-pressed={reference === id}
        onclick={() => (reference = reference === id ? undefined : (id as keyof typeof BESIDE))}
      >
        {label}
      </Button>
    {/each}
  </div>
</div>
<div class={['editors', reference === 'example' && !covered && 'with-example']}>
  <div class="side" hidden={covered}>
    <Editor
      path={LEARNER_FILE}
      text={work.code}
      readonly={false}
      {extensions}
      onedit={(code) => work.edit(code)}
      onsave={() => {}}
    />
  </div>
  {#if reference}
    <div class="side second">
      {#if reference === 'example'}
        <Examples {briefing} />
      {:else}
        {#key reference}<Reference lesson={work.lesson} kind={reference} />{/key}
      {/if}
    </div>
  {/if}
</div>
{#if !covered && (work.checked || work.problems.length > 0 || work.unsaved)}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="results stack" aria-label="Results" aria-busy={work.busy === 'check'} tabindex="0">
    {#if work.unsaved}
      <Banner tone="warn" title="This browser is not storing your work.">
        Export your progress, or share a link, before you close the tab.
      </Banner>
    {/if}
    <Problems />
    {#if work.checked}
      <CheckList {...work.checked} />
    {:else if work.problems.length > 0 && unchecked.length > 0}
      <CheckList code={work.code} checks={unchecked} />
    {/if}
  </section>
{/if}

<style>
  .bar {
    gap: 0.25rem;
    padding: 0.25rem 0.5rem 0.25rem 1rem;
    border-bottom: 1px solid var(--border);
  }
  .bar .row {
    gap: 0.125rem;
  }
  h2 {
    font-size: var(--text-xs);
  }
  .editors {
    display: grid;
    flex: 1;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    grid-auto-rows: minmax(0, 1fr);
    min-height: 6rem;
  }
  @container session (width >= 44rem) {
    .with-example {
      grid-template-columns: minmax(0, 4fr) minmax(0, 3fr);
    }
  }
  .side {
    display: flex;
    flex-direction: column;
    min-height: 0;
    --text-xs: var(--text-sm);
  }
  .second {
    overflow: auto;
    border-left: 1px solid var(--border);
    --text-xs: inherit;
  }
  .results {
    flex: none;
    gap: 0.375rem;
    max-height: 42%;
    padding: 0.75rem 1rem;
    overflow: auto;
    border-top: 1px solid var(--border);
    background: var(--bg);
    font-size: var(--text-sm);
  }
  [aria-busy='true'] {
    opacity: 0.6;
  }
  @container session (width < 44rem) {
    .editors {
      grid-auto-flow: row;
    }
    .second {
      border-top: 1px solid var(--border);
      border-left: 0;
    }
  }
</style>
