<script lang="ts">
  import Field from '../kit/Field.svelte';
  import { size, SIZES, theme, THEMES } from '../shell/appearance.svelte';

  const NAMES = {
    system: 'As the system',
    light: 'Light',
    dark: 'Dark',
    normal: 'Normal',
    large: 'Large',
    room: 'For a projector',
  };
</script>

<Field label="Theme">
  <select bind:value={theme.value}>
    {#each THEMES as name (name)}<option value={name}>{NAMES[name]}</option>{/each}
  </select>
</Field>
<Field label="Text size">
  <select bind:value={size.value}>
    {#each SIZES as name (name)}<option value={name}>{NAMES[name]}</option>{/each}
  </select>
</Field>
