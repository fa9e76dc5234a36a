<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import Play from '@lucide/svelte/icons/play';
  import Wrench from '@lucide/svelte/icons/wrench';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import { plainOutput, revealed } from '../kit/inert';
  import { isComposing } from '../kit/keys';
  import Output from '../kit/Output.svelte';
  import Spinner from '../kit/Spinner.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { Launch } from './launch.svelte';
  import { aboutFailedStart } from './messages';

  interface Props {
    launch: Launch;
    /** A guess, which the user can change. A page that needs no server has none. */
    command: string | undefined;
    /** It is somebody else's project. */
    shared?: boolean;
    onrun: (command: string | undefined) => void;
    onmessage: (text: string) => void;
  }

  let { launch, command, shared, onrun, onmessage }: Props = $props();

  const guess = $derived(command);
  let line = $derived(guess);
  const output = $derived(plainOutput(launch.output).trim());

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (!launch.command) onrun(line?.trim());
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    if (event.key !== 'Enter' || isComposing(event)) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
</script>

<div class="card-area stack">
  <div>
    {#if shared}
      <Empty icon={AppWindow} title="Someone shared this app with you">
        Nothing runs until you press Run. It then runs in a sandbox in this tab, and needs no model.
      </Empty>
    {:else}
      <Empty icon={AppWindow} title={launch.command ? 'Starting the app' : 'The app is not running'}>
        It appears here once its server listens, whether you start that or the agent does.
      </Empty>
    {/if}
  </div>
  <form class="row" {onsubmit}>
    {#if guess}
      <!-- It wraps, so that a phone shows all of what Run would run. -->
      <textarea
        rows="1"
        class="grow mono"
        aria-label="Command that starts the app"
        required
        autocapitalize="off"
        spellcheck="false"
        readonly={Boolean(launch.command)}
        bind:value={line}
        {onkeydown}></textarea>
    {/if}
    {#if launch.command}
      <Button onclick={() => attempt(() => launch.stop())}><Spinner /> Cancel</Button>
    {:else}
      <Button type="submit" variant="primary" size={guess ? 'md' : 'lg'} icon={Play}>Run</Button>
    {/if}
  </form>
  {#if launch.problem}
    <Banner tone="warn">
      {revealed(launch.problem)}
      {#snippet actions()}
        <Button size="sm" icon={Wrench} onclick={() => onmessage(aboutFailedStart(line ?? '', output))}>
          Ask the agent to fix this
        </Button>
      {/snippet}
    </Banner>
  {/if}
  {#if output}<div class="output"><Output text={output} follow /></div>{/if}
</div>

<style>
  .card-area {
    width: min(100%, 32rem);
    margin: auto;
    padding: 0 1rem 2rem;
  }
  form {
    justify-content: center;
    margin-top: -2rem;
  }
  textarea {
    field-sizing: content;
    resize: none;
  }
  .output {
    --output-height: 11rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
