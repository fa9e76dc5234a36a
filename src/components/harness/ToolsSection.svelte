<script lang="ts">
  import type { ToolInfo } from '../../worker/session';
  import Switch from '../kit/Switch.svelte';
  import type { Controls } from './controls';
  import Section from './Section.svelte';

  let { settings, onchange, readonly, tools }: Controls & { readonly: boolean; tools: ToolInfo[] } = $props();

  const isOn = ({ name }: ToolInfo): boolean => !settings.toolsOff.includes(name);

  function turn(name: string, on: boolean): void {
    const others = settings.toolsOff.filter((other) => other !== name);
    onchange({ toolsOff: on ? others : [...others, name] });
  }
</script>

<Section title="Tools" status="{tools.filter(isOn).length} of {tools.length} on" {readonly}>
  <p class="muted small">
    Each tool costs tokens at every step. Switch one off, and the model hears nothing of it.
  </p>
  {#each tools as tool, index (index)}
    <Switch
      label={tool.name}
      hint={tool.description}
      checked={isOn(tool)}
      onchange={(on) => turn(tool.name, on)}
    />
  {/each}
  <h4 class="eyebrow">Order</h4>
  <Switch
    label="Parallel reads"
    hint="Calls in one reply that only read run together. Changes always run in order."
    checked={settings.parallelReads}
    onchange={(parallelReads) => onchange({ parallelReads })}
  />
</Section>
