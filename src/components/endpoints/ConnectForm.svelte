<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { Endpoint } from '../../model/endpoint';
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';
  import Findings from './Findings.svelte';
  import FindLocal from './FindLocal.svelte';
  import { EndpointForm } from './form.svelte';
  import MoreFields from './MoreFields.svelte';
  import PresetChoice from './PresetChoice.svelte';
  import ServerFields from './ServerFields.svelte';
  import SignIn from './SignIn.svelte';
  import TabFields from './TabFields.svelte';

  interface Props {
    /** The endpoint to change. Without it, a new one is added. */
    existing?: Endpoint;
    ondone: (endpoint: Endpoint) => void;
    oncancel?: () => void;
  }

  let { existing, ondone, oncancel }: Props = $props();

  const form = new EndpointForm(untrack(() => existing));
  onDestroy(() => form.cancel());

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (form.connected) return ondone(form.connected);
    if (form.progress) return;
    await attempt(() => form.connect());
    // A warning stays on screen until it has been read.
    if (form.connected && form.findings.every(({ status }) => status === 'ok')) ondone(form.connected);
  }

  function saveUnchecked(): void {
    form.saveUnchecked();
    if (form.connected) ondone(form.connected);
  }
</script>

<form
  class="stack"
  aria-label={existing ? `Change ${existing.label}` : 'Connect a model'}
  novalidate
  {onsubmit}
>
  {#if !existing}
    <FindLocal onchoose={(found) => form.adopt(found)} />
    <SignIn remember={form.remember} />
    <PresetChoice value={form.draft.preset} onchange={(preset) => form.choose(preset)} />
  {:else if existing.preset === 'openrouter'}
    <SignIn remember={form.remember} />
  {/if}
  <div class="stack" oninput={() => form.edited()}>
    {#key form.draft}
      {#if form.draft.preset === 'tab'}<TabFields {form} />{:else}<ServerFields {form} />{/if}
    {/key}
    <MoreFields {form} />
  </div>
  <Findings findings={form.findings} progress={form.progress} />
  <div class="row wrap">
    <Button type="submit" variant="primary" aria-disabled={Boolean(form.progress)}>
      {form.connected ? 'Continue' : existing ? 'Check and save' : 'Connect'}
    </Button>
    {#if !form.connected && form.draft.preset !== 'tab'}
      <Button variant="ghost" onclick={saveUnchecked}>Save without checking</Button>
    {/if}
    {#if form.progress}
      <Button variant="ghost" onclick={() => form.cancel()}>Stop</Button>
    {:else if oncancel && !form.connected}
      <Button variant="ghost" onclick={oncancel}>Cancel</Button>
    {/if}
  </div>
</form>
