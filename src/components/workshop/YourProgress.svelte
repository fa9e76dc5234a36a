<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { counted } from '../../../common/words';
  import { exportProgress, learner, restoreProgress } from '../../workshop/progress';
  import Button from '../kit/Button.svelte';
  import { attempt, toast } from '../kit/toast.svelte';
  import { pickFiles } from '../projects/pick';
  import { fileStem, saveFile } from '../projects/save';
  import { openProgressFile } from './progress-files';

  let { onrestored }: { onrestored: () => void } = $props();

  let name = $state(learner().name);

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    const json = JSON.stringify(exportProgress(name.trim()), undefined, 2);
    saveFile(`${fileStem(name)}.progress.json`, new Blob([`${json}\n`], { type: 'application/json' }));
  }

  async function restore(): Promise<void> {
    const [file] = await pickFiles({ accept: '.json' });
    if (!file) return;
    const { restored, kept, passes } = restoreProgress(await openProgressFile(file));
    const gained = passes > 0 ? `, and restored ${counted(passes, 'pass', 'passes')} there` : '';
    const rest = kept > 0 ? ` Kept this browser’s code in ${kept} more${gained}.` : '';
    toast(`Restored ${counted(restored, 'lesson')}.${rest}`);
    name ||= learner().name;
    onrestored();
  }
</script>

<section class="card stack" aria-label="Your progress">
  <h2>Your progress</h2>
  <p class="muted">It stays in this browser. Export it to hand it in, or to carry on somewhere else.</p>
  <form class="row wrap" {onsubmit}>
    <input
      class="grow"
      required
      pattern=".*\S.*"
      maxlength="200"
      autocomplete="name"
      aria-label="Your name"
      placeholder="Your name"
      bind:value={name}
    />
    <Button type="submit" icon={Download}>Export progress</Button>
    <Button onclick={() => attempt(restore)}>Restore</Button>
  </form>
</section>

<style>
  input {
    min-width: 12rem;
  }
</style>
