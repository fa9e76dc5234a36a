<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { messageOf } from '../../common/errors';
  import Button from '../components/kit/Button.svelte';
  import Empty from '../components/kit/Empty.svelte';
  import Lazy from '../components/kit/Lazy.svelte';
  import { boardToken, roomToken } from '../components/shell/room-tokens';
  import SiteFrame from '../components/shell/SiteFrame.svelte';
  import Courses from '../components/workshop/Courses.svelte';
  import { Engine, provideEngine } from '../components/workshop/engine';
  import { placeOf, WORKSHOP, type Place } from '../components/workshop/links';
  import { presenter } from '../components/workshop/lesson/presenter.svelte';
  import { siteCourse } from '../components/workshop/site-course';
  import { BUILT_IN, findCourse, findLesson, type Course } from '../workshop/course/library';
  import type { OpenLesson } from '../workshop/lesson-link';

  /** `path` is what follows #/workshop. */
  let { path }: { path: string } = $props();

  const engine = provideEngine(new Engine());
  onDestroy(() => engine.close());

  let tries = $state(0);
  const place = $derived(placeOf(path));

  // A presentation lasts only from one lesson to the next.
  $effect.pre(() => (place.at === 'lesson' ? undefined : untrack(presenter.stop)));
  onDestroy(presenter.stop);

  const loadClass = (): Promise<typeof import('../components/workshop/class/ClassPage.svelte')> =>
    import('../components/workshop/class/ClassPage.svelte');
  const loadBoard = (): Promise<typeof import('../components/workshop/board/BoardPage.svelte')> =>
    import('../components/workshop/board/BoardPage.svelte');

  async function open(wanted: Extract<Place, { at: 'lesson' | 'shared' }>): Promise<OpenLesson> {
    if (wanted.at === 'shared') return (await import('../workshop/lesson-link')).unpackLesson(wanted.token);
    // An instructor may have mended the lesson since this browser took its copy.
    const inRoom = roomToken.value || boardToken.value;
    if (inRoom && !BUILT_IN.includes(wanted.course)) await siteCourse().catch(() => {});
    const find = (): Promise<Course> => findCourse(wanted.course);
    const course = await find().catch(() => siteCourse().then(find));
    return { course, lesson: await findLesson(course, wanted.folder) };
  }
</script>

{#key [place, tries]}
  {#if place.at === 'lesson' || place.at === 'shared'}
    {#await Promise.all( [import('../components/workshop/lesson/LessonPage.svelte'), open(place)] ) then [page, opened]}
      {#key presenter.on}<page.default {opened} />{/key}
    {:catch error}
      <SiteFrame page="workshop">
        <h1 class="visually-hidden">Workshop</h1>
        <Empty title="This lesson could not be opened">
          {messageOf(error)}
          {#snippet actions()}
            <Button onclick={() => tries++}>Try again</Button>
            <Button href={WORKSHOP}>Go to the courses</Button>
          {/snippet}
        </Empty>
      </SiteFrame>
    {/await}
  {:else}
    <SiteFrame page="workshop">
      {#if place.at === 'class'}
        <Lazy load={loadClass}>{#snippet children(page)}<page.default />{/snippet}</Lazy>
      {:else if place.at === 'courses'}
        <Courses offered={place.offered} />
      {:else}
        <Lazy load={loadBoard}>{#snippet children(page)}<page.default />{/snippet}</Lazy>
      {/if}
    </SiteFrame>
  {/if}
{/key}
