<script lang="ts">
  import EndpointSettings from '../components/endpoints/EndpointSettings.svelte';
  import Appearance from '../components/settings/Appearance.svelte';
  import SandboxSettings from '../components/settings/SandboxSettings.svelte';
</script>

<div class="page">
  <div>
    <h1>Settings</h1>
    <p class="muted">These stay in this browser. A session’s own switches are in its Harness pane.</p>
  </div>

  <section class="stack">
    <h2>Models</h2>
    <div class="card"><EndpointSettings /></div>
  </section>

  <section class="stack">
    <h2>Appearance</h2>
    <div class="card fields"><Appearance /></div>
  </section>

  <section class="stack">
    <div class="row">
      <h2 class="grow">Sandbox</h2>
      <a href="#/check">Check the runtimes in this browser</a>
    </div>
    <div class="card fields"><SandboxSettings /></div>
  </section>

  <p class="muted">
    <a href="licenses.txt">Licences</a> of Tabwright, and of the code and fonts that it includes.
  </p>
</div>

<style>
  .page {
    gap: 2rem;
  }
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr));
    gap: 1rem;
  }
</style>
