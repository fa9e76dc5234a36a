<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot';
  import { readBlobText } from '../../harness/log/blob';
  import Button from '../kit/Button.svelte';
  import Diff from '../kit/Diff.svelte';
  import { plainOutput, revealed } from '../kit/inert';
  import Output from '../kit/Output.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from '../session/view.svelte';
  import { sessionHref } from '../shell/route';
  import Pictures from './Pictures.svelte';
  import type { Call } from './transcript';
  import { prettyArguments } from './words';

  let { call }: { call: Call } = $props();

  const view = useView();
  const ANSWERS = {
    once: 'allowed this once.',
    session: 'allowed this for the session.',
    deny: 'denied this.',
  };

  const { result, approval } = $derived(call);
  const { diff, path, subagents = [], mended = [] } = $derived(result?.details ?? {});

  let showArguments = $state(false);
  let whole = $state<string>();

  async function toggleWhole(hash: string): Promise<void> {
    whole = whole === undefined ? await readBlobText(view.session.readBlob, hash) : undefined;
  }
</script>

{#if showArguments || !result}
  <div class="part sunken"><Output text={revealed(prettyArguments(call))} /></div>
{/if}
{#if diff && result?.status === 'ok'}
  <div class="part"><Diff {diff} /></div>
{:else if result}
  <div class="part sunken"><Output text={plainOutput(whole ?? result.text) || '(no output)'} /></div>
{/if}
{#if result?.images}
  <div class="part pictures"><Pictures images={result.images} alt="Sent to the model" /></div>
{/if}
{#if result}
  <div class="part footer row wrap small muted">
    <p class="notes">
      {#if call.recovered}The model wrote this call as text, and the harness picked it out.{/if}
      {#if mended.length > 0}The harness mended the arguments: {revealed(mended.join('; '))}.{/if}
      {#if approval}
        {approval.by === 'user'
          ? `${view.authorOf(approval)} ${ANSWERS[approval.answer]}`
          : `The policy decided: ${approval.reason}`}
        {#if approval.words}“{approval.words}”{/if}
      {/if}
      {#if result.whole}The model was sent only a part of this output.{/if}
    </p>
    {#each subagents as id, index (index)}
      <Button size="sm" icon={Bot} href={sessionHref(id)} target={view.busy ? '_blank' : undefined}>
        {subagents.length > 1 ? `Subagent ${index + 1}` : 'Subagent’s log'}
      </Button>
    {/each}
    {#if result.whole}
      {const hash = $derived(result.whole)}
      <Button
        size="sm"
        variant="ghost"
        aria-pressed={whole !== undefined}
        onclick={() => attempt(() => toggleWhole(hash))}
      >
        Whole output
      </Button>
    {/if}
    {#if path}<Button size="sm" variant="ghost" onclick={() => view.openFile(path)}>Open file</Button>{/if}
    <Button
      size="sm"
      variant="ghost"
      aria-pressed={showArguments}
      onclick={() => (showArguments = !showArguments)}
    >
      Arguments
    </Button>
  </div>
{/if}

<style>
  .part {
    border-top: 1px solid var(--border);
  }
  .sunken {
    background: var(--sunken);
  }
  .pictures {
    padding: 0.5rem 0.75rem;
  }
  .footer {
    justify-content: end;
    gap: 0.125rem 0.25rem;
    padding: 0.1875rem 0.25rem 0.1875rem 0.75rem;
  }
  .notes {
    flex: 1 1 auto;
    overflow-wrap: anywhere;
  }
</style>
