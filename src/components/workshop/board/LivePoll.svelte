<script lang="ts">
  import { onDestroy } from 'svelte';
  import { Done, MAX_PARAGRAPH, Tally, type Question } from '../../../../common/live-class';
  import type { Prediction } from '../../../workshop/course/prose';
  import { clipped } from '../../../workshop/live/membership';
  import type { ClassError } from '../../../workshop/live/request';
  import Banner from '../../kit/Banner.svelte';
  import Predict from '../lesson/Predict.svelte';
  import { useWork } from '../lesson/work.svelte';
  import { repeat } from '../live/repeat';
  import { askBoard } from './instructor';

  /** Puts a prediction to the class for as long as it is on screen. With no class, it is an ordinary one. */
  let { prediction }: { prediction: Prediction } = $props();

  const work = useWork();
  let tally = $state.raw<Tally>();
  let trouble = $state<string>();
  let asking: Promise<unknown> = Promise.resolve();

  const loop = repeat(() => (asking = show()), 1000);
  $effect(() => void (work.progress.tested && loop.now()));
  onDestroy(() => {
    loop.stop();
    asking.then(() => tally && askBoard('board/hide-poll', {}, Done)).catch(() => {});
  });

  async function show(): Promise<void> {
    const question: Question = {
      course: work.opened.course.id,
      lesson: work.lesson.folder,
      question: clipped(prediction.question, MAX_PARAGRAPH),
      options: prediction.options.map((option) => clipped(option, MAX_PARAGRAPH)),
      answer: work.progress.tested ? prediction.answer : undefined,
    };
    try {
      [tally, trouble] = [await askBoard('board/poll', question, Tally), undefined];
    } catch (error) {
      const { message, status } = error as ClassError;
      // This browser may be presenting long after its class, which is no trouble.
      trouble = tally || (status && status !== 404) ? message : undefined;
    }
  }
</script>

{#if trouble}<Banner tone="warn" title="The poll is not reaching the class.">{trouble}</Banner>{/if}
<Predict {prediction} {tally} />
