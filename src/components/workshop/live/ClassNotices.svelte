<script lang="ts">
  import { untrack } from 'svelte';
  import { sameLesson, type LessonId } from '../../../../common/live-class';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import { revealed } from '../../kit/inert';
  import { projector } from '../../shell/appearance.svelte';
  import type { Route } from '../../shell/route';
  import { lessonHref, placeOf } from '../links';
  import { attendance } from './attendance.svelte';
  import PollCard from './PollCard.svelte';

  /** What the instructor sends, on whichever page the learner is. It never takes the focus, or them anywhere. */
  let { route }: { route: Route } = $props();

  const here = $derived.by((): LessonId | undefined => {
    const place = route.page === 'workshop' ? placeOf(route.path) : undefined;
    return place?.at === 'lesson' ? { course: place.course, lesson: place.folder } : undefined;
  });
  const token = $derived(attendance.membership?.token);
  const unread = <Notice extends { id: string }>(notice: Notice | undefined): Notice | undefined =>
    token && !projector.on && notice && !attendance.membership?.dismissed.includes(notice.id)
      ? notice
      : undefined;
  const poll = $derived(unread(attendance.news?.poll));
  const invitation = $derived(unread(attendance.news?.invitation));

  const arrive = (): void => attendance.act((student) => student.arriveAt(here));
  const dismiss = (id: string): void => attendance.act((student) => student.dismiss(id));

  // Of several tabs, the class hears of the one that was last in use.
  $effect(() => {
    void here;
    if (token && !document.hidden) untrack(arrive);
  });
  $effect(() => {
    if (invitation && sameLesson(invitation, here) && !document.hidden) untrack(() => dismiss(invitation.id));
  });
</script>

<svelte:window onfocus={arrive} />

<aside class="stack" aria-label="From the instructor" aria-live="polite">
  {#if invitation}
    <div class="notice">
      <Banner tone="accent" ondismiss={() => dismiss(invitation.id)}>
        The instructor invites you to <strong>{revealed(invitation.title)}</strong>.
        {#snippet actions()}
          <Button size="sm" variant="primary" href={lessonHref(invitation.course, invitation.lesson)}>
            Go there
          </Button>
        {/snippet}
      </Banner>
    </div>
  {/if}
  {#if poll}<div class="notice"><PollCard {poll} ondismiss={() => dismiss(poll.id)} /></div>{/if}
</aside>

<style>
  aside {
    position: fixed;
    inset: 3.25rem 0.5rem 0.5rem auto;
    z-index: 8;
    gap: 0.5rem;
    width: min(28rem, 100vw - 1rem);
    pointer-events: none;
  }
  .notice {
    flex: none;
    border-radius: var(--radius-lg);
    box-shadow: var(--shadow);
    pointer-events: auto;
  }
  .notice:last-child {
    flex: 0 1 auto;
    overflow: auto;
  }
  @media (height < 30rem) {
    aside {
      top: 0.5rem;
      width: min(42rem, 100vw - 1rem);
    }
  }
</style>
