<script lang="ts">
  import { messageOf } from '../../../common/errors';
  import { counted } from '../../../common/words';
  import { sendToCollector } from '../../harness/trace/collector';
  import type { Prices } from '../../harness/trace/cost';
  import { toOtlp } from '../../harness/trace/otlp';
  import { flatten, type Span } from '../../harness/trace/spans';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { saveFile } from '../projects/save';
  import Field from '../kit/Field.svelte';
  import Switch from '../kit/Switch.svelte';
  import { toast } from '../kit/toast.svelte';
  import { remembered } from '../shell/remembered.svelte';

  let { runs, prices, name, onclose }: { runs: Span[]; prices: Prices; name: string; onclose: () => void } =
    $props();

  const form = $props.id();
  const collector = remembered('collector', (stored) => stored ?? '');
  let content = $state(false);
  let sending = $state(false);
  let error = $state<string>();

  const spans = $derived(counted(flatten(runs).length, 'span'));

  function save(): void {
    saveFile(
      name,
      new Blob([`${JSON.stringify(toOtlp(runs, { prices, content }))}\n`], { type: 'application/json' }),
    );
    onclose();
  }

  async function send(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    sending = true;
    try {
      await sendToCollector(collector.value, toOtlp(runs, { prices, content }));
      toast(`Sent ${spans}.`, { tone: 'ok' });
      onclose();
    } catch (failure) {
      error = messageOf(failure);
    } finally {
      sending = false;
    }
  }
</script>

<Dialog title="Export the trace" {onclose}>
  <form id={form} class="stack" onsubmit={send}>
    <p>{spans} as OpenTelemetry (OTLP) JSON, one trace for each run.</p>
    <Switch
      label="Include content"
      hint="Messages, tool arguments and results. Without it, only names, times and counts go out."
      bind:checked={content}
    />
    <Field
      label="Collector"
      hint="Its OTLP/HTTP address. It must allow the origin {location.origin}."
      {error}
    >
      <input
        required
        inputmode="url"
        spellcheck="false"
        placeholder="http://localhost:4318"
        bind:value={collector.value}
        oninput={() => (error = undefined)}
      />
    </Field>
  </form>
  {#snippet actions()}
    <Button onclick={save}>Download file</Button>
    <Button variant="primary" type="submit" {form} disabled={sending}>
      {sending ? 'Sending…' : 'Send to collector'}
    </Button>
  {/snippet}
</Dialog>
