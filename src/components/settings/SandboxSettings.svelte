<script lang="ts">
  import { messageOf } from '../../../common/errors';
  import {
    DEFAULT_REGISTRY,
    loadPreferences,
    savePreferences,
    type Preferences,
  } from '../../store/settings/preferences';
  import Field from '../kit/Field.svelte';
  import { toast } from '../kit/toast.svelte';

  const preferences = $state(loadPreferences());
  const errors = $state<Partial<Preferences>>({});

  function save(name: keyof Preferences, fallback: string): void {
    preferences[name] = preferences[name].trim() || fallback;
    try {
      savePreferences({ [name]: preferences[name] });
      errors[name] = undefined;
      toast('Saved. It applies to sessions that you open from now on.', { tone: 'ok' });
    } catch (error) {
      errors[name] = messageOf(error);
    }
  }
</script>

<Field
  label="npm registry"
  hint="Where npm install fetches from in the embedded runtime."
  error={errors.registry}
>
  <input
    inputmode="url"
    spellcheck="false"
    placeholder={DEFAULT_REGISTRY}
    bind:value={preferences.registry}
    onchange={() => save('registry', DEFAULT_REGISTRY)}
  />
</Field>
<Field
  label="WebContainer key"
  hint="StackBlitz’s client key, for commercial use. Optional."
  error={errors.webContainerKey}
>
  <input
    autocomplete="off"
    spellcheck="false"
    bind:value={preferences.webContainerKey}
    onchange={() => save('webContainerKey', '')}
  />
</Field>
