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
  import { siteRuntime } from './default-runtime';

  const preferences = $state(loadPreferences());
  const errors = $state<Partial<Record<keyof Preferences, string>>>({});

  let ofSite = $state<Preferences['runtime']>();
  void siteRuntime().then((runtime) => (ofSite = runtime));

  function chooseRuntime(runtime: Preferences['runtime']): void {
    savePreferences({ runtime: (preferences.runtime = runtime) });
    toast('Saved. It applies to sessions that you start from now on.', { tone: 'ok' });
  }

  function save(name: Exclude<keyof Preferences, 'runtime'>, fallback: string): void {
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

<Field label="Runtime for new sessions" hint="WebContainer loads from StackBlitz, and its network is open.">
  <select bind:value={() => preferences.runtime ?? ofSite ?? 'auto', chooseRuntime}>
    <option value="auto">WebContainer if it starts, else embedded</option>
    <option value="embedded">Embedded only, without StackBlitz</option>
    <option value="webcontainer">WebContainer only</option>
  </select>
</Field>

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
