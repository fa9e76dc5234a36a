<script lang="ts">
  import QrCode from '@lucide/svelte/icons/qr-code';
  import Table from '@lucide/svelte/icons/table';
  import Users from '@lucide/svelte/icons/users';
  import { onDestroy } from 'svelte';
  import { messageOf } from '../../../../common/errors';
  import { Board, type BoardSeat, type LessonId } from '../../../../common/live-class';
  import { counted } from '../../../../common/words';
  import type { Course } from '../../../workshop/course/library';
  import { distinctNames, lessonGroups } from '../../../workshop/live/board';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import Dialog from '../../kit/Dialog.svelte';
  import Empty from '../../kit/Empty.svelte';
  import { revealed } from '../../kit/inert';
  import Sentence from '../../kit/Sentence.svelte';
  import Switch from '../../kit/Switch.svelte';
  import { remembered } from '../../shell/remembered.svelte';
  import { boardToken } from '../../shell/room-tokens';
  import { WORKSHOP } from '../links';
  import { repeat } from '../live/repeat';
  import { allCourses, siteCourse } from '../site-course';
  import HelpQueue from './HelpQueue.svelte';
  import { askBoard } from './instructor';
  import JoinLink from './JoinLink.svelte';
  import LearnerDialog from './LearnerDialog.svelte';
  import LessonGroup from './LessonGroup.svelte';
  import LessonPicker from './LessonPicker.svelte';
  import Tiles from './Tiles.svelte';

  let board = $state.raw<Board>();
  let trouble = $state<string>();
  let courses = $state.raw<Course[]>([]);
  let openId = $state<string>();
  let showingLink = $state(false);
  /** An empty board shows the link. It stays while the room scans it: until the next invitation, or it is put away. */
  let welcome = $state.raw<{ invitation?: string }>();
  const hideNames = remembered('board-hides-names', (stored) => (stored === 'yes' ? stored : 'no'));
  const large = remembered('board-is-large', (stored) => (stored === 'yes' ? stored : 'no'));

  let courseFault = $state<string>();
  siteCourse().catch((error) => (courseFault = revealed(messageOf(error))));
  void allCourses().then(({ found }) => (courses = found));
  const loop = repeat(async () => {
    if (!boardToken.value) return;
    await askBoard('board', {}, Board).then(
      (fresh) => {
        [board, trouble] = [fresh, undefined];
        if (fresh.learners.length === 0) welcome = { invitation: fresh.invitation?.id };
        else if (welcome?.invitation !== fresh.invitation?.id) welcome = undefined;
      },
      (error) => (trouble = messageOf(error)),
    );
  }, 1000);
  onDestroy(loop.stop);

  const learners = $derived(
    distinctNames(board?.learners ?? []).map((seat, index): BoardSeat => ({
      ...seat,
      name: hideNames.value === 'yes' ? `Learner ${index + 1}` : revealed(seat.name),
    })),
  );
  const lessons = $derived(
    courses.flatMap(({ id, lessons }) => lessons.map((lesson) => ({ ...lesson, course: id }))),
  );
  const placeOf = (id: LessonId): number =>
    lessons.findIndex(({ course, folder }) => course === id.course && folder === id.lesson);
  const groups = $derived(
    lessonGroups(learners, board?.invitation && [board.invitation]).sort((a, b) => placeOf(a) - placeOf(b)),
  );
  const elsewhere = $derived(learners.filter(({ status }) => !status.at));
  const hands = $derived(learners.filter(({ status }) => status.help).length);
  const open = $derived(learners.find(({ id }) => id === openId));

  function titleOf(id: LessonId): string {
    const lesson = lessons[placeOf(id)];
    return revealed(lesson ? `${lesson.number}. ${lesson.title}` : id.lesson);
  }

  const onopen = ({ id }: BoardSeat): void => void (openId = id);
</script>

<svelte:head><title>{hands > 0 ? `(${hands}) ` : ''}Live class · Tabwright</title></svelte:head>

<div class={['page', large.value === 'yes' && 'large']}>
  <div class="row wrap">
    <h1>Live class</h1>
    {#if board}
      <p class="grow count muted numeric">
        {counted(learners.length, 'learner')}, {learners.filter(({ connected }) => connected).length} connected
      </p>
      <div class="switches row">
        <Switch
          label="Large type"
          checked={large.value === 'yes'}
          onchange={(on) => (large.value = on ? 'yes' : 'no')}
        />
        <Switch
          label="Hide names"
          checked={hideNames.value === 'yes'}
          onchange={(on) => (hideNames.value = on ? 'yes' : 'no')}
        />
      </div>
      <div class="row wrap">
        <Button icon={QrCode} onclick={() => (showingLink = true)}>Link to join</Button>
        <Button icon={Table} href="{WORKSHOP}/class">Class table</Button>
      </div>
    {/if}
  </div>

  {#if courseFault}<Banner tone="danger" title="The class’s course cannot be opened.">
      {courseFault}
    </Banner>{/if}
  {#if trouble}
    <Banner tone="warn" title={board && 'The board is not up to date.'}><Sentence text={trouble} /></Banner>
  {/if}

  {#if board}
    {const now = $derived(board.now)}
    {#if courses.length > 0}<LessonPicker {courses} invited={board.invitation} />{/if}
    {#if hands > 0}<HelpQueue {learners} {now} {titleOf} {onopen} onchange={loop.now} />{/if}
    {#if welcome}
      <section class="card stack" aria-label="Joining">
        <header class="row wrap">
          {#if learners.length === 0}
            <h2>Nobody has joined yet</h2>
          {:else}
            <h2 class="grow numeric">{learners.length} {learners.length === 1 ? 'has' : 'have'} joined</h2>
            <Button size="sm" onclick={() => (welcome = undefined)}>Put the link away</Button>
          {/if}
        </header>
        <JoinLink links={board.links} />
      </section>
    {/if}
    {#if learners.length > 0}
      {#each groups as group (`${group.course}/${group.lesson}`)}
        <LessonGroup {group} title={titleOf(group)} classSize={learners.length} {now} {onopen} />
      {/each}
    {/if}
    {#if elsewhere.length > 0}
      <section class="stack" aria-label="Not in a lesson">
        <h2>Not in a lesson</h2>
        <Tiles learners={elsewhere} {now} {onopen} />
      </section>
    {/if}
  {:else if !boardToken.value}
    <div class="card">
      <Empty icon={Users} title="This is the instructor’s board">
        Run <code>tabwright serve --host</code> on your own machine, and open the board’s link that it prints.
      </Empty>
    </div>
  {/if}
</div>

<!-- Outside the page, whose large type would make them larger than the screen. -->
{#if board}
  {#if open}
    <LearnerDialog
      seat={open}
      now={board.now}
      {titleOf}
      onchange={loop.now}
      onclose={() => (openId = undefined)}
    />
  {/if}
  {#if showingLink}
    <Dialog title="Join the class" size="full" onclose={() => (showingLink = false)}>
      <JoinLink links={board.links} />
    </Dialog>
  {/if}
{/if}

<style>
  .page {
    gap: 1.25rem;
    width: min(100%, 110rem);
    padding-top: 1.25rem;
    font-size: 1rem;
  }
  .large {
    --zoom: 1.35;
    zoom: var(--zoom);
  }
  .count {
    min-width: max-content;
  }
  h1 {
    margin-right: 0.5rem;
  }
  .switches {
    flex-wrap: wrap;
    gap: 0.5rem 1.25rem;
    margin-right: 0.75rem;
  }
  .page :global(section > h2),
  .page :global(section > header h2) {
    font-size: 1.25rem;
    overflow-wrap: anywhere;
  }
</style>
