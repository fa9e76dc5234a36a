<script lang="ts">
  import { GALLERY } from '../../demo/gallery';
</script>

<section class="stack">
  <h2>Watch it work</h2>
  <p class="muted">Each is a real project with tests. The model is scripted, and its tools really run.</p>
  <ul class="plain-list" aria-label="Examples">
    {#each GALLERY as { name, title, shows } (name)}
      <li>
        <a class="card" href="#/example/{name}">
          <strong>{title}</strong>
          <span class="muted small">{shows}</span>
        </a>
      </li>
    {/each}
  </ul>
</section>

<style>
  h2 {
    margin-bottom: -0.5rem;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr));
    gap: 0.75rem;
  }
  a {
    display: flex;
    flex-direction: column;
    gap: 0.25rem;
    height: 100%;
    color: inherit;
    text-decoration: none;
  }
  a:hover {
    border-color: var(--border-strong);
    background: var(--hover);
  }
</style>
