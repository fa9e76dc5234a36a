<script lang="ts">
  import { API_IDS, APIS } from '../../../common/model-apis';
  import { apiOf, REASONING_EFFORTS } from '../../model/endpoint';
  import { PRESETS } from '../../model/presets';
  import Field from '../kit/Field.svelte';
  import Switch from '../kit/Switch.svelte';
  import type { EndpointForm } from './form.svelte';

  let { form }: { form: EndpointForm } = $props();

  const draft = $derived(form.draft);
  const errors = $derived(form.errors);
  const inTab = $derived(draft.preset === 'tab');
  let open = $state(false);

  $effect(() => {
    if (Object.keys(errors).some((field) => !['address', 'key', 'model'].includes(field))) open = true;
  });
</script>

<details bind:open>
  <summary>More settings</summary>
  <div class="stack">
    <div class="columns">
      <Field label="Name"><input placeholder={PRESETS[draft.preset].label} bind:value={draft.label} /></Field>
      <Field label="Context window" error={errors.contextWindow}>
        <input
          placeholder={inTab ? String(PRESETS.tab.window) : 'As the server says'}
          bind:value={draft.contextWindow}
        />
      </Field>
      <Field label="Output limit" error={errors.maxOutputTokens}>
        <input placeholder="Default" bind:value={draft.maxOutputTokens} />
      </Field>
      <Field
        label="Temperature"
        hint={draft.preset === 'anthropic' && draft.temperature
          ? 'Not sent: Anthropic’s API takes none.'
          : undefined}
        error={errors.temperature}
      >
        <input inputmode="decimal" placeholder="Default" bind:value={draft.temperature} />
      </Field>
      <Field label="Reasoning effort">
        <select bind:value={draft.reasoningEffort}>
          <option value="">Default</option>
          {#each REASONING_EFFORTS as effort (effort)}<option>{effort}</option>{/each}
        </select>
      </Field>
      {#if !inTab}
        <Field label="API">
          <select bind:value={draft.api}>
            <option value="">Default ({APIS[apiOf({ preset: draft.preset })].label})</option>
            {#each API_IDS as api (api)}<option value={api}>{APIS[api].label}</option>{/each}
          </select>
        </Field>
      {/if}
      <Field label="Tool calls">
        <select bind:value={draft.toolProtocol}>
          <option value="native">Native where they work</option>
          <option value="text">Text protocol</option>
        </select>
      </Field>
    </div>
    {#if !inTab}
      <Switch
        label="Send images"
        hint="Turn it off for a model that cannot see."
        bind:checked={draft.images}
      />
      <Field
        label="Extra headers"
        hint={'One a line. {key} stands for the API key.'}
        error={errors.extraHeaders}
      >
        <textarea
          class="mono"
          rows="2"
          spellcheck="false"
          placeholder={'api-key: {key}'}
          bind:value={draft.extraHeaders}></textarea>
      </Field>
    {/if}
    <Field
      label="Extra body"
      hint="JSON that joins each request, and so the log. A null removes a field."
      error={errors.extraBody}
    >
      <textarea
        class="mono"
        rows="2"
        spellcheck="false"
        placeholder={'{"top_k": 20}'}
        bind:value={draft.extraBody}></textarea>
    </Field>
  </div>
</details>

<style>
  summary {
    width: fit-content;
    color: var(--muted);
    font-size: var(--text-sm);
  }
  .stack {
    margin-top: 0.75rem;
  }
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(max(9rem, 30%), 1fr));
    gap: 0.75rem;
  }
</style>
