<script lang="ts">
  import Field from '../kit/Field.svelte';
  import Switch from '../kit/Switch.svelte';
  import Choice from './Choice.svelte';
  import type { Controls } from './controls';
  import NumberSetting from './NumberSetting.svelte';
  import Section from './Section.svelte';

  let { settings, onchange, readonly }: Controls & { readonly: boolean } = $props();

  const STRATEGIES = {
    full: { label: 'Full', hint: 'Each request holds the whole conversation.' },
    curated: {
      label: 'Curated',
      hint: 'For small windows: the task, notes, and the newest and most relevant items.',
    },
  };

  const SWITCHES = [
    ['compaction', 'Compaction', 'When the window fills, older messages are replaced by a summary.'],
    ['agentsMd', 'AGENTS.md', 'The project’s own instructions are given to the model.'],
    [
      'skills',
      'Skills',
      'Each skill’s name and description go in the prompt. The model reads the rest when it needs to.',
    ],
    ['attachments', 'Attachments', '@path in a message attaches that file.'],
  ] as const;

  const { instructions, handWrittenTools } = $derived(settings);
</script>

<Section
  title="Context"
  status="{STRATEGIES[settings.context].label}, compaction {settings.compaction ? 'on' : 'off'}"
  {readonly}
>
  <Choice
    legend="Strategy"
    options={STRATEGIES}
    value={settings.context}
    onchange={(context) => onchange({ context })}
  />
  {#if settings.context === 'curated'}
    <NumberSetting
      name="curatedBudget"
      label="Budget"
      hint="Tokens in each request."
      expected="a whole number of 500 or more"
      {settings}
      {onchange}
    />
  {/if}
  {#each SWITCHES as [name, label, hint] (name)}
    <Switch {label} {hint} checked={settings[name]} onchange={(on) => onchange({ [name]: on })} />
  {/each}
  {#if handWrittenTools !== undefined}
    <Field label="Hand-written tools section" hint="Empty it to have the section computed again.">
      <textarea
        rows="3"
        value={handWrittenTools}
        onchange={(event) => onchange({ handWrittenTools: event.currentTarget.value || undefined })}
      ></textarea>
    </Field>
  {/if}
  <Field label="Your instructions" hint="A section of the system prompt, for this session.">
    <textarea
      rows="3"
      value={instructions}
      onchange={(event) => onchange({ instructions: event.currentTarget.value })}></textarea>
  </Field>
</Section>
