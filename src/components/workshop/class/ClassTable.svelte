<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { counted } from '../../../../common/words';
  import { isPassed, passedIn, wordsFor, type Cell, type ClassRow } from '../../../workshop/class-table';
  import type { Heading } from '../../../workshop/course/course';
  import Banner from '../../kit/Banner.svelte';
  import Dialog from '../../kit/Dialog.svelte';
  import { revealed } from '../../kit/inert';
  import Code from '../../markdown/Code.svelte';

  let { rows, lessons }: { rows: ClassRow[]; lessons: Heading[] } = $props();

  let opened = $state.raw<{ title: string; cell: Cell }>();

  const toneOf = (cell: Cell): string | undefined =>
    (cell.grade ?? cell.reported) && (!isPassed(cell) ? 'failed' : cell.sawSolution ? 'helped' : 'passed');
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section class="card" tabindex="0" aria-label="The class">
  <table class="numeric">
    <thead>
      <tr>
        <th scope="col" class="name">Name</th>
        <th scope="col">Passed</th>
        {#each lessons as { folder, number, title } (folder)}<th scope="col" {title}>{number}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as row (row.id)}
        <tr>
          <th scope="row" class="name truncate" title="As of {new Date(row.time).toLocaleString()}">
            {revealed(row.name)}
          </th>
          <td>{passedIn(row)}</td>
          {#each row.cells as cell, index (index)}
            {const title = $derived(`${revealed(row.name)}, ${lessons[index]?.title}`)}
            <td>
              {#if cell.code === undefined && !cell.reported}
                <span class="muted" aria-hidden="true">–</span><span class="visually-hidden">
                  not started
                </span>
              {:else}
                <button
                  type="button"
                  class={[toneOf(cell), cell.reported && 'reported']}
                  aria-label="{title}: {wordsFor(cell)}"
                  onclick={() => (opened = { title, cell })}
                >
                  {#if isPassed(cell)}
                    <Check />{cell.sawSolution ? '*' : ''}
                  {:else}
                    {(cell.grade ?? cell.reported)?.summary
                      .replace(' of ', '/')
                      .replace('does not load', '!') ?? '…'}
                  {/if}
                </button>
              {/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
    <tfoot>
      <tr>
        <th scope="row" class="name" colspan="2">Passed, of {rows.length}</th>
        {#each lessons as { folder }, index (folder)}
          <td>{rows.filter(({ cells }) => cells[index] && isPassed(cells[index])).length}</td>
        {/each}
      </tr>
    </tfoot>
  </table>
</section>
<p class="muted small">
  A fraction counts the checks that pass, ! is code that does not load, and * a pass after seeing the
  solution. Choose a cell to read the code.
  {#if rows.some(({ cells }) => cells.some(({ reported }) => reported))}
    A dashed cell is what the learner’s browser reported to the live class, with no code to check here.
  {/if}
</p>

{#if opened}
  {const { code, grade, claimed, hints, sawSolution } = $derived(opened.cell)}
  <Dialog title={opened.title} size="lg" onclose={() => (opened = undefined)}>
    <div class="stack">
      <p class="muted">Took {counted(hints, 'hint')}{sawSolution ? ', and saw the solution' : ''}.</p>
      {#if grade && !grade.passed}
        <Banner
          tone="danger"
          title={claimed ? 'Their browser says that this passed, but here it does not.' : undefined}
        >
          {#each grade.details as detail, index (index)}<p>{revealed(detail.slice(0, 600))}</p>{/each}
        </Banner>
      {/if}
      {#if code === undefined}
        <p>Result: {wordsFor(opened.cell)}. They have not handed in this code, so it was not checked here.</p>
      {:else}
        <pre><Code code={revealed(code)} language="ts" /></pre>
      {/if}
    </div>
  </Dialog>
{/if}

<style>
  section {
    position: relative;
    padding: 0;
    overflow: auto;
  }
  table {
    width: 100%;
  }
  th,
  td {
    min-width: 1.75rem;
    padding: 0.25rem 0.125rem;
    font-size: var(--text-xs);
    text-align: center;
  }
  .name {
    max-width: 12rem;
    padding-inline: 0.75rem;
    text-align: start;
  }
  tbody .name {
    color: var(--text);
    font-size: var(--text-sm);
  }
  tfoot :is(th, td) {
    border: 0;
  }
  button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    min-width: 2rem;
    height: 1.5rem;
    border-radius: var(--radius);
    vertical-align: middle;
  }
  .passed {
    background: var(--ok-soft);
    color: var(--ok);
  }
  .helped {
    background: var(--warn-soft);
    color: var(--warn);
  }
  .failed {
    background: var(--danger-soft);
    color: var(--danger);
  }
  .reported {
    border: 1px dashed;
    background: none;
  }
</style>
