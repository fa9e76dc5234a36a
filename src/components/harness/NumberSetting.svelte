<script lang="ts">
  import { DEFAULT_SETTINGS, Settings } from '../../harness/settings';
  import Field from '../kit/Field.svelte';
  import type { Controls } from './controls';

  interface Props extends Controls {
    name: 'maxSteps' | 'maxTokens' | 'maxCost' | 'maxSeconds' | 'curatedBudget';
    label: string;
    hint: string;
    /** What a valid value is, for the error. */
    expected: string;
  }

  let { name, label, hint, expected, settings, onchange }: Props = $props();

  let error = $state<string>();

  function commit({ value, validity }: HTMLInputElement): void {
    const parsed = Settings.shape[name].safeParse(value === '' ? undefined : Number(value));
    error = parsed.success && !validity.badInput ? undefined : `Not saved. Enter ${expected}.`;
    if (!error) onchange({ [name]: parsed.data });
  }
</script>

<Field {label} {hint} {error}>
  <input
    type="number"
    step="any"
    placeholder={String(DEFAULT_SETTINGS[name] ?? 'No limit')}
    value={settings[name]}
    onchange={(event) => commit(event.currentTarget)}
  />
</Field>
