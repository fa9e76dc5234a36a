<script lang="ts">
  import { courseIds } from '../../../workshop/course/library';
  import { loadProgress, saveProgress } from '../../../workshop/progress';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import { toast } from '../../kit/toast.svelte';
  import { goTo } from '../../shell/route';
  import { lessonHref } from '../links';
  import { useWork } from './work.svelte';

  const work = useWork();
  const { course, lesson } = work.opened;
  const own = lessonHref(course.id, lesson.folder);

  function keep(): void {
    const { code } = loadProgress(course.id, lesson.folder);
    saveProgress(course.id, lesson.folder, { code: work.progress.code });
    goTo(own);
    function undo(): void {
      saveProgress(course.id, lesson.folder, { code });
      dispatchEvent(new StorageEvent('storage'));
    }
    toast('This is now your code.', { action: { label: 'Undo', run: undo } });
  }
</script>

<Banner tone="accent" title="This lesson came in a link.">
  What you change here is not saved.
  {#snippet actions()}
    {#await courseIds() then known}
      {#if known.includes(course.id)}
        <Button size="sm" onclick={keep}>Make this my code</Button>
        <Button size="sm" href={own}>Go to my own</Button>
      {/if}
    {/await}
  {/snippet}
</Banner>
