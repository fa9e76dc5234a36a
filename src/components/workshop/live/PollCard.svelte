<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Poll } from '../../../../common/live-class';
  import { loadProgress, saveProgress } from '../../../workshop/progress';
  import Button from '../../kit/Button.svelte';
  import Choices from '../lesson/Choices.svelte';
  import { attendance } from './attendance.svelte';

  let { poll, ondismiss }: { poll: Poll; ondismiss: () => void } = $props();

  const vote = $derived(attendance.membership?.vote);
  const chosen = $derived(vote?.poll === poll.id ? vote.option : undefined);
  const counted = $derived(attendance.news?.voted);

  const status = $derived.by(() => {
    if (poll.answer !== undefined && counted === undefined) return 'The poll has closed.';
    if (poll.answer !== undefined)
      return counted === poll.answer ? 'As you predicted.' : 'Not what you predicted.';
    if (chosen === undefined) return 'Your answer is counted without your name.';
    return chosen === counted ? 'Counted. You can change it until the run.' : 'Sending your answer…';
  });

  function choose(option: number): void {
    attendance.act((student) => student.change({ vote: { poll: poll.id, option } }));
    // It is their prediction in that lesson too, unless they have already found out.
    if (loadProgress(poll.course, poll.lesson).tested) return;
    saveProgress(poll.course, poll.lesson, { predicted: option });
    dispatchEvent(new StorageEvent('storage'));
  }
</script>

<section class="card stack" aria-label="Poll">
  <div class="row">
    <h2 class="eyebrow grow">The instructor asks</h2>
    <Button variant="ghost" size="sm" icon={X} label="Dismiss the poll" onclick={ondismiss} />
  </div>
  <Choices {...poll} chosen={poll.answer === undefined ? chosen : counted} onchoose={choose} />
  <p class="muted small">{status}</p>
</section>

<style>
  section {
    gap: 0.5rem;
    padding: 0.5rem 0.75rem 0.75rem;
    border-color: var(--accent);
  }
</style>
