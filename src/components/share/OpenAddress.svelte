<script lang="ts">
  import Button from '../kit/Button.svelte';
  import { goTo } from '../shell/route';

  let address = $state('');

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    goTo(`#/?from=${encodeURIComponent(address.trim())}`);
  }
</script>

<form class="row" {onsubmit}>
  <input
    class="grow"
    aria-label="Address to open"
    placeholder="Or paste a GitHub repository, folder or gist, or a Tabwright link"
    autocapitalize="off"
    spellcheck="false"
    required
    bind:value={address}
  />
  <Button type="submit">Open the address</Button>
</form>

<style>
  input {
    min-width: 0;
  }
</style>
