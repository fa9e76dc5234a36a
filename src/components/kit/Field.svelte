<script lang="ts">
  import type { Snippet } from 'svelte';

  /** `children` is one native input, select or textarea. */
  let { label, hint, error, children }: { label: string; hint?: string; error?: string; children: Snippet } =
    $props();

  const id = $props.id();

  function describeControl(node: HTMLElement): void {
    const control = node.querySelector('input, select, textarea');
    control?.setAttribute('id', id);
    control?.setAttribute('aria-describedby', `${id}-note`);
    control?.setAttribute('aria-invalid', String(Boolean(error)));
  }
</script>

<div class="field" {@attach describeControl}>
  <label for={id}>{label}</label>
  {@render children()}
  <div id="{id}-note" class="small" hidden={!error && !hint}>
    {#if error}<p class="error" role="alert">{error}</p>{:else}<p class="muted">{hint}</p>{/if}
  </div>
</div>

<style>
  .field {
    display: flex;
    flex-direction: column;
    gap: 0.25rem;
    min-width: 0;
  }
  label {
    font-size: var(--text-sm);
    font-weight: 500;
  }
  .error {
    color: var(--danger);
  }
</style>
