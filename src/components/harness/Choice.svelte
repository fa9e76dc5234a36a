<script lang="ts" generics="Value extends string">
  interface Props {
    legend: string;
    options: Record<Value, { label: string; hint: string }>;
    value: Value;
    onchange: (value: Value) => void;
  }

  let { legend, options, value, onchange }: Props = $props();

  const name = $props.id();
</script>

<fieldset aria-label={legend}>
  {#each Object.keys(options) as Value[] as option (option)}
    <label>
      <input type="radio" {name} checked={option === value} onchange={() => onchange(option)} />
      <span>
        <strong>{options[option].label}</strong> <span class="muted small">{options[option].hint}</span>
      </span>
    </label>
  {/each}
</fieldset>

<style>
  fieldset {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(max(12rem, 40%), 1fr));
    gap: 0.375rem;
  }

  label {
    display: flex;
    align-items: start;
    gap: 0.5rem;
    padding: 0.5rem 0.625rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  input {
    margin: 0.2rem 0 0;
  }

  strong {
    display: block;
  }
</style>
