<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { BUILT_IN, type Course } from '../../workshop/course/library';
  import { loadProgress } from '../../workshop/progress';
  import Button from '../kit/Button.svelte';
  import Markdown from '../markdown/Markdown.svelte';
  import { lessonHref } from './links';

  let { course, onremove }: { course: Course; onremove: () => void } = $props();

  const lessons = $derived(
    course.lessons.map((lesson) => ({
      ...lesson,
      href: lessonHref(course.id, lesson.folder),
      passed: loadProgress(course.id, lesson.folder).passed !== undefined,
    })),
  );
  const done = $derived(lessons.filter(({ passed }) => passed).length);
  const next = $derived(lessons.find(({ passed }) => !passed));
</script>

<section class="card stack" aria-label={course.title}>
  <div class="row wrap">
    <h2 class="grow">{course.title}</h2>
    <div class="row">
      <span class="muted small numeric">{done} of {lessons.length} passed</span>
      {#if next}<Button variant="primary" href={next.href}>{done > 0 ? 'Continue' : 'Start'}</Button>{/if}
      {#if !BUILT_IN.includes(course.id)}
        <Button variant="ghost" icon={Trash} label="Remove this course" onclick={onremove} />
      {/if}
    </div>
  </div>
  <div class="muted"><Markdown reflow text={course.description} /></div>
  <ol class="plain-list">
    {#each lessons as { folder, href, number, title, summary, minutes, passed } (folder)}
      <li>
        <a class="row" {href}>
          <span class="number muted numeric">
            {#if passed}<CircleCheck role="img" aria-label="Passed" />{:else}{number}{/if}
          </span>
          <span class="grow">
            <strong>{title}</strong>
            <span class="summary muted small">{summary}</span>
          </span>
          {#if minutes}<span class="muted small numeric">{minutes} min</span>{/if}
        </a>
      </li>
    {/each}
  </ol>
</section>

<style>
  h2 {
    min-width: 8rem;
    overflow-wrap: anywhere;
  }
  ol {
    margin-inline: -0.5rem;
    columns: 20rem;
  }
  li {
    break-inside: avoid;
  }
  a {
    padding: 0.375rem 0.5rem;
    border-radius: var(--radius);
    color: var(--text);
    line-height: 1.35;
    text-decoration: none;
  }
  a:hover {
    background: var(--hover);
  }
  strong {
    font-weight: 550;
  }
  .summary {
    display: block;
  }
  .number {
    display: grid;
    width: 1.5rem;
    place-items: center;
  }
  .number :global(svg) {
    color: var(--ok);
  }
</style>
