<script lang="ts">
  import RoleMark from '../kit/RoleMark.svelte';
  import { ROLE_NAMES, STACK } from '../kit/roles';

  /** Percent of the window for each of `STACK`: a run that fills up, is compacted, and goes on. */
  const STEPS = [
    [9, 11, 4, 0, 0, 0],
    [9, 11, 4, 0, 2, 7],
    [9, 11, 4, 0, 4, 13],
    [9, 11, 4, 0, 6, 25],
    [9, 11, 4, 0, 10, 29],
    [9, 11, 4, 0, 12, 41],
    [9, 11, 4, 0, 15, 50],
    [9, 11, 4, 8, 3, 9],
    [9, 11, 4, 8, 7, 12],
    [9, 11, 4, 8, 9, 20],
  ];
</script>

<figure class="card">
  <div aria-hidden="true">
    <p class="limit small">context window</p>
    <div class="plot">
      {#each STEPS as shares, step (step)}
        <div class="bar" style:animation-delay="{step * 70}ms">
          {#each STACK as role, index (role)}
            {#if shares[index]}<span style:height="{shares[index]}%" style:background="var(--role-{role})"
              ></span>{/if}
          {/each}
        </div>
      {/each}
    </div>
    <p class="legend row wrap muted small">
      {#each STACK as role (role)}<span class="row"><RoleMark {role} />{ROLE_NAMES[role]}</span>{/each}
    </p>
  </div>
  <figcaption class="muted small">
    A sketch of the step ribbon: one bar for each call to the model, stacked by what filled its context.
  </figcaption>
</figure>

<style>
  figure {
    padding: 0.75rem 1.25rem 1rem;
  }
  .limit {
    border-bottom: 1px dashed var(--danger);
    color: var(--danger);
    text-align: right;
  }
  .plot {
    display: flex;
    gap: 0.4375rem;
    height: 11rem;
    border-bottom: 1px solid var(--border-strong);
  }
  .bar {
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    gap: 1px;
    transform-origin: bottom;
    animation: rise 400ms ease-out backwards;
  }
  .bar span:last-child {
    border-radius: 3px 3px 0 0;
  }
  @keyframes rise {
    from {
      scale: 1 0;
    }
  }
  .legend {
    justify-content: space-between;
    gap: 0 0.5rem;
    padding-block: 0.5rem;
  }
  .legend span {
    gap: 0.3125rem;
  }
</style>
