<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { untrack } from 'svelte';
  import Badge from '../../kit/Badge.svelte';
  import Button from '../../kit/Button.svelte';
  import { takesText } from '../../kit/keys';
  import Markdown from '../../markdown/Markdown.svelte';
  import { goTo } from '../../shell/route';
  import Harness from './Harness.svelte';
  import Help from './Help.svelte';
  import { lessonHref, WORKSHOP } from '../links';
  import Predict from './Predict.svelte';
  import { presenter } from './presenter.svelte';
  import { useWork } from './work.svelte';

  const work = useWork();
  const { lesson } = work;
  const { course, shared } = work.opened;
  const index = course.lessons.findIndex(({ folder }) => folder === lesson.folder);
  const next = shared ? undefined : course.lessons[index + 1];

  /** A presenter shows these one at a time. */
  const parts = ['introduction', ...(lesson.prediction ? ['predict'] : []), 'exercise', 'afterwards'];
  let slide = $state(0);
  let article: HTMLElement;
  const shows = (part: string): boolean => !presenter.on || parts[slide] === part;

  const passed = $derived(work.progress.passed !== undefined);
  const passedBefore = untrack(() => passed);

  function turn(by: number): void {
    if (slide + by === parts.length && next) goTo(lessonHref(course.id, next.folder));
    slide = Math.min(parts.length - 1, Math.max(0, slide + by));
    article.parentElement?.scrollTo(0, 0);
  }

  /** Scrolls through a part that is taller than the screen before it leaves that part. */
  function page(by: number): void {
    const column = article.parentElement;
    const before = column?.scrollTop;
    column?.scrollBy(0, by * column.clientHeight * 0.7);
    if (column?.scrollTop === before) turn(by);
  }

  /** These are the keys that a presenter's remote sends. */
  function onkeydown(event: KeyboardEvent): void {
    const by = { PageDown: 1, PageUp: -1 }[event.key];
    if (!by || !presenter.on || takesText(event.target)) return;
    event.preventDefault();
    page(by);
  }

  function bringIntoView(node: HTMLElement): void {
    if (!passedBefore) node.scrollIntoView({ block: 'nearest', behavior: 'smooth' });
  }
</script>

<svelte:window {onkeydown} />

<article bind:this={article} class={{ presenting: presenter.on }}>
  <header class="stack">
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
      <Predict prediction={lesson.prediction} />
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
    <nav class="row" aria-label="Parts of the lesson">
      <Button size="sm" disabled={slide === 0} onclick={() => turn(-1)}>Back</Button>
      <span class="muted small numeric">{slide + 1} of {parts.length}</span>
      <Button size="sm" disabled={slide === parts.length - 1} onclick={() => turn(1)}>Next</Button>
    </nav>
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
  .presenting section {
    padding-top: 0;
    border: 0;
  }
  nav {
    position: sticky;
    bottom: 0;
    margin-top: auto;
    padding-block: 0.5rem;
    background: var(--bg);
  }
</style>
