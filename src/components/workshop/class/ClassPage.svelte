<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Radio from '@lucide/svelte/icons/radio';
  import Users from '@lucide/svelte/icons/users';
  import { onDestroy } from 'svelte';
  import { messageOf } from '../../../../common/errors';
  import { Board } from '../../../../common/live-class';
  import { counted } from '../../../../common/words';
  import { clearClassFiles, keepClassFiles, loadClassFiles } from '../../../workshop/class-files';
  import { classCsv } from '../../../workshop/class-table';
  import type { Course } from '../../../workshop/course/library';
  import type { ProgressFile } from '../../../workshop/progress';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import Empty from '../../kit/Empty.svelte';
  import { revealed } from '../../kit/inert';
  import Spinner from '../../kit/Spinner.svelte';
  import { toast } from '../../kit/toast.svelte';
  import { carriesFiles } from '../../projects/dropped';
  import { pickFiles } from '../../projects/pick';
  import { fileStem, saveFile } from '../../projects/save';
  import { remembered } from '../../shell/remembered.svelte';
  import { boardToken } from '../../shell/room-tokens';
  import { askBoard } from '../board/instructor';
  import ClassTable from './ClassTable.svelte';
  import { useEngine } from '../engine';
  import { Grading } from './grading.svelte';
  import { WORKSHOP } from '../links';
  import { repeat } from '../live/repeat';
  import { openProgressFile } from '../progress-files';
  import { allCourses } from '../site-course';

  const grading = new Grading(useEngine());
  onDestroy(() => grading.close());

  let courses = $state.raw<Course[]>([]);
  let refused = $state.raw<string[]>([]);
  let stale = $state(false);

  const worked = $derived(
    [...grading.files, ...grading.seats.map(({ status }) => status)].flatMap(({ lessons }) =>
      lessons.map(({ course }) => course),
    ),
  );
  const unknown = $derived([...new Set(worked)].filter((id) => !courses.some((course) => course.id === id)));

  const chosen = remembered('class-course', (stored) => stored ?? '');

  const opening = open();
  const following = repeat(followClass, 3000);
  onDestroy(following.stop);

  async function open(): Promise<void> {
    ({ found: courses, faults: refused } = await allCourses());
    grading.files = await loadClassFiles();
    choose();
  }

  async function followClass(): Promise<void> {
    if (!boardToken.value) return;
    await opening;
    const board = await askBoard('board', { withHandedIn: true }, Board).catch(() => undefined);
    stale = !board && grading.seats.length > 0;
    if (!board) return;
    grading.seats = board.learners;
    if (!grading.failure) choose();
  }

  async function add(files: File[]): Promise<void> {
    await opening;
    const read = await Promise.allSettled(files.map(openProgressFile));
    refused = read.flatMap((result) => (result.status === 'rejected' ? [messageOf(result.reason)] : []));
    await keep(read.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])));
  }

  async function keep(files: ProgressFile[]): Promise<void> {
    if (!(await keepClassFiles(files)))
      toast('This browser cannot store the files, so a reload will empty the table.', { tone: 'warn' });
    grading.files = [...grading.files, ...files];
    choose();
  }

  async function clear(): Promise<void> {
    const { files } = grading;
    await clearClassFiles();
    [grading.files, chosen.value] = [[], ''];
    toast('The files are off the table.', { action: { label: 'Undo', run: () => keep(files) } });
  }

  /** Until one is chosen, it is the course with the most work. */
  function choose(wanted = chosen.value): void {
    const share = ({ id }: Course): number => worked.filter((course) => course === id).length;
    chosen.value = wanted;
    grading.course =
      courses.find(({ id }) => id === wanted) ?? courses.toSorted((a, b) => share(b) - share(a))[0];
    void grading.catchUp();
  }

  function ondrop(event: DragEvent): void {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    void add([...(event.dataTransfer?.files ?? [])]);
  }

  function saveCsv({ title, lessons }: Course): void {
    saveFile(`${fileStem(title)}.csv`, new Blob([classCsv(grading.rows, lessons)], { type: 'text/csv' }));
  }
</script>

<svelte:window {ondrop} ondragover={(event) => carriesFiles(event) && event.preventDefault()} />

{#snippet addButton()}
  <Button onclick={() => pickFiles({ accept: '.json', multiple: true }).then(add)}>Add progress files</Button>
{/snippet}

<div class="page">
  <div class="row wrap">
    <h1 class="grow">Class table</h1>
    {#if boardToken.value}<Button icon={Radio} href="{WORKSHOP}/board">Live class</Button>{/if}
  </div>
  {#if stale}<Banner tone="warn">
      The live class cannot be reached, so its rows are not up to date.
    </Banner>{/if}
  {#if refused.length > 0}
    <Banner tone="danger" title="Left out:">
      {#each refused as reason, index (index)}<p>{revealed(reason)}</p>{/each}
    </Banner>
  {/if}
  {#if unknown.length > 0}
    <Banner tone="warn" title="Some work is for a course that this browser does not have.">
      Open it on the workshop’s page, then come back: {unknown.join(', ')}.
    </Banner>
  {/if}

  {#if grading.course && grading.rows.length > 0}
    {const course = $derived(grading.course)}
    <div class="stack">
      <div class="row wrap">
        <select
          aria-label="Course"
          value={course.id}
          onchange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {#each courses as { id, title } (id)}<option value={id}>{title}</option>{/each}
        </select>
        <p class="row grow muted small" role="status">
          {#if grading.waiting.length === 0}
            Every answer {grading.seats.length > 0 ? 'that was handed in ' : ''}has been checked again here.
          {:else if !grading.failure}
            <Spinner /> {counted(grading.waiting.length, 'answer')} still to check
          {/if}
        </p>
        {@render addButton()}
        <Button icon={Download} disabled={grading.waiting.length > 0} onclick={() => saveCsv(course)}>
          Save CSV
        </Button>
        {#if grading.files.length > 0}<Button variant="ghost" onclick={clear}>Remove the files</Button>{/if}
      </div>
      {#if grading.failure}
        <Banner tone="danger" title="The checking stopped.">
          {grading.failure}
          {#snippet actions()}<Button size="sm" onclick={() => grading.catchUp()}>Go on</Button>{/snippet}
        </Banner>
      {/if}
      <ClassTable rows={grading.rows} lessons={course.lessons} />
    </div>
  {:else}
    <div class="card">
      <Empty icon={Users} title="Drop your learners’ progress files here" actions={addButton}>
        Each learner exports one from the workshop’s page. Their code is checked again in this browser, which
        keeps the files. Nothing is uploaded.
      </Empty>
    </div>
  {/if}
</div>

<style>
  .page {
    width: min(100%, 64rem);
  }
  [role='status'] {
    min-width: 10rem;
  }
</style>
