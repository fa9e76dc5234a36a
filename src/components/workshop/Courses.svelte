<script lang="ts">
  import Flask from '@lucide/svelte/icons/flask-conical';
  import Radio from '@lucide/svelte/icons/radio';
  import Users from '@lucide/svelte/icons/users';
  import { messageOf } from '../../../common/errors';
  import { BUILT_IN, courseIds, findCourse, removeCourse, type Course } from '../../workshop/course/library';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import { toast } from '../kit/toast.svelte';
  import { boardToken } from '../shell/room-tokens';
  import { replaceRoute } from '../shell/route';
  import CourseCard from './CourseCard.svelte';
  import { WORKSHOP } from './links';
  import InClass from './live/InClass.svelte';
  import OpenCourse from './OpenCourse.svelte';
  import { siteCourse } from './site-course';
  import YourProgress from './YourProgress.svelte';

  let { offered }: { offered?: string } = $props();

  let ids = $state.raw(courseIds());
  const reread = (): void => void (ids = courseIds());

  let featured = $state<string>();
  let siteFault = $state<string>();
  siteCourse().then(
    (id) => id && ([featured, ids] = [id, courseIds()]),
    (error) => (siteFault = messageOf(error)),
  );

  /** Someone who opened a course, or came to a site that has one, has come for that. */
  const rank = (id: string): number => (id === featured ? 0 : BUILT_IN.includes(id) ? 2 : 1);

  async function remove({ id, title }: Course): Promise<void> {
    const putBack = await removeCourse(id);
    reread();
    toast(`Removed “${title}”. Your progress in it is kept.`, {
      action: { label: 'Undo', run: () => putBack().then(reread) },
    });
  }

  function onopened(): void {
    reread();
    replaceRoute(WORKSHOP);
    scrollTo(0, 0);
  }
</script>

<svelte:window onstorage={({ key }) => key === null && reread()} />

<div class="page">
  <div class="stack">
    <div class="row wrap">
      <h1 class="grow">Workshop</h1>
      {#if boardToken.value}<Button icon={Radio} href="{WORKSHOP}/board">Live class</Button>{/if}
      <Button icon={Flask} href="{WORKSHOP}/lab">Lab bench</Button>
      <Button icon={Users} href="{WORKSHOP}/class">Class table</Button>
    </div>
    <p class="muted">
      Learn how a coding agent works by building and breaking this one. Each lesson runs Tabwright’s own loop,
      with a piece left for you to write. You need no key and nothing installed.
    </p>
  </div>

  <InClass />
  {#if offered}<OpenCourse {offered} {onopened} />{/if}

  {#if siteFault}<Banner tone="warn" title="This site’s own course could not be fetched.">
      {siteFault}
    </Banner>{/if}

  {#await ids then all}
    {#each all.toSorted((a, b) => rank(a) - rank(b)) as id (id)}
      {#await findCourse(id) then course}
        <CourseCard {course} onremove={() => remove(course)} />
      {:catch error}
        <Banner tone="danger" title="A course could not be read.">
          {messageOf(error)}
          {#snippet actions()}<Button size="sm" onclick={reread}>Try again</Button>{/snippet}
        </Banner>
      {/await}
    {/each}
  {/await}

  <YourProgress onrestored={reread} />
  {#if !offered}<OpenCourse {onopened} />{/if}
</div>
