<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { untrack } from 'svelte';
  import Badge from '../../kit/Badge.svelte';
  import Button from '../../kit/Button.svelte';
  import Lazy from '../../kit/Lazy.svelte';
  import Markdown from '../../markdown/Markdown.svelte';
  import { boardToken } from '../../shell/room-tokens';
  import Harness from './Harness.svelte';
  import Help from './Help.svelte';
  import { lessonHref, WORKSHOP } from '../links';
  import Predict from './Predict.svelte';
  import { presenter } from './presenter.svelte';
  import Slides from './Slides.svelte';
  import { useWork } from './work.svelte';

  const work = useWork();
  const { lesson } = work;
  const { course, shared } = work.opened;
  const index = course.lessons.findIndex(({ folder }) => folder === lesson.folder);
  const next = shared ? undefined : course.lessons[index + 1];

  /** A presenter shows these one at a time. */
  const parts = ['introduction', ...(lesson.prediction ? ['predict'] : []), 'exercise', 'afterwards'];
  const shows = (part: string): boolean => !presenter.on || parts[presenter.slide] === part;

  const passed = $derived(work.progress.passed !== undefined);
  const passedBefore = untrack(() => passed);

  function bringIntoView(node: HTMLElement): void {
    if (!passedBefore) node.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
  }
</script>

<article class={{ presenting: presenter.on }}>
  <header class={['stack', !shows('introduction') && 'repeated']}>
    <p class="eyebrow row">
      {course.title} · {lesson.number}{lesson.minutes ? ` · ${lesson.minutes} min` : ''}
      {#if passed}<Badge tone="ok">Passed</Badge>{/if}
    </p>
    <h1>{lesson.title}</h1>
    {#if shows('introduction')}<Harness {lesson} previous={course.lessons[index - 1]} />{/if}
  </header>
  {#if shows('introduction')}<Markdown reflow text={lesson.introduction} />{/if}

  {#if lesson.prediction && shows('predict')}
    <section class="stack">
      <h2>Predict</h2>
      {#if presenter.on && boardToken.value}
        {const prediction = lesson.prediction}
        <Lazy load={() => import('../board/LivePoll.svelte')}>
          {#snippet children(poll)}<poll.default {prediction} />{/snippet}
        </Lazy>
      {:else}
        <Predict prediction={lesson.prediction} />
      {/if}
    </section>
  {/if}

  {#if shows('exercise')}
    <section class="stack">
      <h2>Exercise</h2>
      <Markdown reflow text={lesson.exercise} />
      <Help />
    </section>
  {/if}

  {#if presenter.on ? shows('afterwards') : passed}
    <section class="stack" {@attach bringIntoView}>
      <h2>Afterwards</h2>
      <Markdown reflow text={lesson.afterwards} />
      <div>
        <Button
          variant="primary"
          icon={ArrowRight}
          href={next ? lessonHref(course.id, next.folder) : WORKSHOP}
        >
          {next ? `Next: ${next.title}` : 'Back to the courses'}
        </Button>
      </div>
    </section>
  {/if}

  {#if presenter.on}
    <Slides parts={parts.length} />
  {/if}
</article>

<style>
  article {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 1.25rem;
    width: min(100%, 44rem);
    margin-inline: auto;
    padding: 1.25rem 1.25rem 2rem;
    font-size: 0.9375rem;
  }
  header {
    gap: 0.5rem;
  }
  section {
    padding-top: 1.25rem;
    scroll-margin: 2rem;
    border-top: 1px solid var(--border);
  }
  .presenting {
    gap: 0.75rem;
    padding-bottom: 0;
    font-size: 1.0625rem;
  }
  /* On a small projector a poll needs the room, and the page's own header names the lesson. */
  @media (height < 56rem) {
    .repeated {
      display: none;
    }
  }
  .presenting section {
    padding-top: 0;
    border: 0;
  }
</style>
