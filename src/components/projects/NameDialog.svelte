<script lang="ts">
  import { messageOf } from '../../../common/errors';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Field from '../kit/Field.svelte';
  import { oneAtATime } from '../kit/once';

  interface Props {
    title: string;
    label: string;
    hint?: string;
    action: string;
    initial: string;
    /** The part of `initial` that typing replaces. All of it by default. */
    selection?: [start: number, end: number];
    /** What it throws is shown under the field. */
    onsubmit: (name: string) => Promise<void>;
    onclose: () => void;
  }

  let { title, label, hint, action, initial, selection, onsubmit, onclose }: Props = $props();

  const form = $props.id();
  let name = $derived(initial);
  let error = $state<string>();

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await onsubmit(name.trim()).then(onclose, (failure: unknown) => (error = messageOf(failure)));
  }
</script>

<Dialog {title} {onclose}>
  <form id={form} onsubmit={oneAtATime(submit)}>
    <Field {label} {hint} {error}>
      <input
        bind:value={name}
        required
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        {@attach (input) => input.setSelectionRange(...(selection ?? [0, initial.length]))}
      />
    </Field>
  </form>
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" type="submit" {form}>{action}</Button>
  {/snippet}
</Dialog>
