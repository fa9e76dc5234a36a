<script lang="ts">
  import { PRESETS } from '../../model/presets';
  import Field from '../kit/Field.svelte';
  import type { EndpointForm } from './form.svelte';

  let { form }: { form: EndpointForm } = $props();

  const list = $props.id();
  /** Beyond this, typing to search beats scrolling. */
  const SHORT_LIST = 30;
  const VERBATIM = { autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const;

  const draft = $derived(form.draft);
  const keyPage = $derived(PRESETS[draft.preset].keyPage);
  let isTyping = $state(false);
  // The field must not turn into a menu under someone's fingers.
  const showsMenu = $derived(
    !isTyping && draft.models.length <= SHORT_LIST && draft.models.includes(draft.model),
  );
</script>

<Field label="Address" error={form.errors.address}>
  <input
    class="mono"
    inputmode="url"
    placeholder="http://localhost:11434/v1"
    {...VERBATIM}
    bind:value={draft.address}
    onchange={() => form.fetchModels()}
  />
</Field>

<div class="key">
  <Field
    label={keyPage ? 'API key' : 'API key (optional)'}
    hint={form.keyWasCleared
      ? 'The address changed, so enter the key again.'
      : 'It goes to this address only.'}
    error={form.errors.key}
  >
    <input
      type="password"
      {...VERBATIM}
      bind:value={() => form.key, (key) => form.enterKey(key)}
      onchange={() => form.fetchModels()}
    />
  </Field>
  <div class="row wrap small">
    <label class="row grow">
      <input type="checkbox" bind:checked={form.remember} />
      Remember the key after this tab closes
    </label>
    {#if keyPage}<a href={keyPage} target="_blank" rel="noreferrer">Get a key</a>{/if}
  </div>
</div>

<Field label="Model" error={form.errors.model}>
  {#if showsMenu}
    <select class="mono" bind:value={draft.model}>
      {#each draft.models as name (name)}<option>{name}</option>{/each}
      <option value="">Another…</option>
    </select>
  {:else}
    <input
      class="mono"
      {list}
      placeholder={draft.models.length > 0
        ? `Search ${draft.models.length} models`
        : 'The list comes from the server'}
      {...VERBATIM}
      bind:value={draft.model}
      oninput={() => (isTyping = true)}
    />
    <datalist id={list}>
      {#each draft.models as name (name)}<option value={name}></option>{/each}
    </datalist>
  {/if}
</Field>

<style>
  .key {
    display: grid;
    gap: 0.25rem;
  }
  input[type='checkbox'] {
    margin: 0;
  }
</style>
