<script lang="ts"></script>

<div class="page"><h1>A coding agent that lives in a browser tab, with nothing hidden.</h1></div>
