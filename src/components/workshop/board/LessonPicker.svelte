<script lang="ts">
  import Presentation from '@lucide/svelte/icons/presentation';
  import Users from '@lucide/svelte/icons/users';
  import type { LessonId } from '../../../../common/live-class';
  import type { Course } from '../../../workshop/course/library';
  import Button from '../../kit/Button.svelte';
  import { attempt } from '../../kit/toast.svelte';
  import { goTo } from '../../shell/route';
  import { presenter } from '../lesson/presenter.svelte';
  import { lessonHref } from '../links';
  import { invite } from './instructor';

  /** It starts at the lesson that the class was last invited to. */
  let { courses, invited }: { courses: Course[]; invited?: LessonId } = $props();

  let chosen = $state<string>();
  const all = $derived(
    courses.flatMap((course) =>
      course.lessons.map((lesson) => ({ course, lesson, href: lessonHref(course.id, lesson.folder) })),
    ),
  );
  const wanted = $derived(chosen ?? (invited && lessonHref(invited.course, invited.lesson)));
  const picked = $derived(all.find(({ href }) => href === wanted) ?? all[0]);

  function present(href: string): void {
    presenter.start();
    goTo(href);
  }
</script>

{#if picked}
  <div class="row wrap">
    <select
      aria-label="Lesson"
      value={picked.href}
      onchange={(event) => (chosen = event.currentTarget.value)}
    >
      {#each courses as { id, title, lessons } (id)}
        <optgroup label={title}>
          {#each lessons as lesson (lesson.folder)}
            <option value={lessonHref(id, lesson.folder)}>{lesson.number}. {lesson.title}</option>
          {/each}
        </optgroup>
      {/each}
    </select>
    <Button
      variant="primary"
      icon={Users}
      onclick={() => attempt(() => invite(picked.course, picked.lesson))}
    >
      Invite everyone
    </Button>
    <Button icon={Presentation} onclick={() => present(picked.href)}>Present</Button>
  </div>
{/if}
