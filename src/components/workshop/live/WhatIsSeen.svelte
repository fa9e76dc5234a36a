<script lang="ts">
  import Switch from '../../kit/Switch.svelte';

  let { handsIn, onchange }: { handsIn: boolean; onchange: (handsIn: boolean) => void } = $props();
</script>

<ul>
  <li>
    <strong>The instructor sees</strong> your name, whether you are connected, which lesson you are on, which you
    have passed, which checks fail and for how long, and whether you opened hints or a solution.
  </li>
  <li><strong>Your code</strong> is shown only while you ask for help, or if you hand it in.</li>
  <li>Your answers to polls are counted without your name. Your sessions and keys stay in this browser.</li>
</ul>
<Switch
  label="Hand in my code when it passes"
  hint="The instructor can then read it and check it again. You can change this later."
  checked={handsIn}
  {onchange}
/>

<style>
  ul {
    display: grid;
    gap: 0.25rem;
    padding-left: 1.125rem;
  }
</style>
