<script lang="ts">
  import { counted } from '../../../common/words';
  import Switch from '../kit/Switch.svelte';
  import type { Controls } from './controls';
  import NumberSetting from './NumberSetting.svelte';
  import Section from './Section.svelte';

  let { settings, onchange, readonly }: Controls & { readonly: boolean } = $props();

  const LIMITS = [
    ['maxSteps', 'Steps', 'Model replies in one run.', 'a whole number above 0'],
    ['maxTokens', 'Tokens', 'In and out, subagents included.', 'a whole number above 0'],
    ['maxCost', 'US dollars', 'Needs the model’s price: see Trace.', 'an amount above 0'],
    ['maxSeconds', 'Seconds', 'Waiting for you does not count.', 'a number above 0'],
  ] as const;

  const SWITCHES = [
    ['verify', 'Verification', 'After a change to code, “done” needs a passing run of the test command.'],
    ['loopGuard', 'Loop guard', 'A model that keeps repeating a call gets one nudge, then is stopped.'],
    [
      'driftGuard',
      'Drift guard',
      'Extra model calls judge whether the work has left the task, and stop it if so.',
    ],
  ] as const;
</script>

<Section
  title="Stopping"
  status="{counted(settings.maxSteps, 'step')}, verification {settings.verify ? 'on' : 'off'}"
  {readonly}
>
  <p class="muted small">A run stops at the first limit it reaches, and Continue starts the count afresh.</p>
  <div class="limits">
    {#each LIMITS as [name, label, hint, expected] (name)}
      <NumberSetting {name} {label} {hint} {expected} {settings} {onchange} />
    {/each}
  </div>
  {#each SWITCHES as [name, label, hint] (name)}
    <Switch {label} {hint} checked={settings[name]} onchange={(on) => onchange({ [name]: on })} />
  {/each}
</Section>

<style>
  .limits {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 0.75rem 0.5rem;
  }
</style>
