<script lang="ts">
  interface Props {
    label: string;
    hint?: string;
    checked: boolean;
    disabled?: boolean;
    onchange?: (checked: boolean) => void;
  }

  let { label, hint, checked = $bindable(), disabled, onchange }: Props = $props();

  const id = $props.id();
</script>

<div class="switch">
  <div class="grow">
    <label for={id}>{label}</label>
    {#if hint}<p id="{id}-hint" class="muted small">{hint}</p>{/if}
  </div>
  <input
    {id}
    type="checkbox"
    role="switch"
    aria-describedby={hint && `${id}-hint`}
    {disabled}
    bind:checked
    onchange={(event) => onchange?.(event.currentTarget.checked)}
  />
</div>

<style>
  .switch {
    display: flex;
    gap: 1rem;
  }
  label {
    font-size: var(--text-sm);
    font-weight: 500;
  }
  input {
    flex: none;
    width: 2rem;
    height: 1.125rem;
    margin: 0.125rem 0 0;
    border-radius: 1rem;
    appearance: none;
    background: radial-gradient(circle, var(--surface) 0.4rem, transparent 0.44rem) 0 / 1.125rem no-repeat
      var(--role-system);
    cursor: pointer;
    transition: background-position 120ms;
  }
  input:checked {
    background-color: var(--accent);
    background-position: 100%;
  }
  @media (forced-colors: active) {
    input {
      appearance: auto;
    }
  }
</style>
