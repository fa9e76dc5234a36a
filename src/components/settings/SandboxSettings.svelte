<script lang="ts">
  import { messageOf } from '../../../common/errors';
  import {
    DEFAULT_INDEX_URL,
    DEFAULT_REGISTRY,
    EXAMPLE_PYODIDE_URL,
    loadPreferences,
    savePreferences,
    type PackageServers,
    type Preferences,
  } from '../../store/settings/preferences';
  import Field from '../kit/Field.svelte';
  import { toast } from '../kit/toast.svelte';
  import { siteRuntime } from './default-runtime';

  interface ServerField {
    name: keyof PackageServers;
    label: string;
    hint: string;
    fallback: string;
    example?: string;
  }

  const SERVERS: ServerField[] = [
    {
      name: 'registry',
      label: 'npm registry',
      hint: 'Where npm install fetches from in the embedded runtime.',
      fallback: DEFAULT_REGISTRY,
    },
    {
      name: 'indexUrl',
      label: 'Python package index',
      hint: 'Where pip install fetches from. It must serve the simple API as JSON.',
      fallback: DEFAULT_INDEX_URL,
    },
    {
      name: 'pyodideUrl',
      label: 'Pyodide distribution',
      hint: 'A second source for pip, with builds of NumPy, pandas and others. Optional.',
      fallback: '',
      example: EXAMPLE_PYODIDE_URL,
    },
  ];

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

{#each SERVERS as { name, label, hint, fallback, example = fallback } (name)}
  <Field {label} {hint} error={errors[name]}>
    <input
      inputmode="url"
      spellcheck="false"
      placeholder={example}
      bind:value={preferences[name]}
      onchange={() => save(name, fallback)}
    />
  </Field>
{/each}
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
