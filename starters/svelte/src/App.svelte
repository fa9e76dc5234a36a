<script>
  const ideas = $state([]);
  let text = $state('');

  function add(event) {
    event.preventDefault();
    if (text.trim()) ideas.push(text.trim());
    text = '';
  }
</script>

<main>
  <p class="eyebrow">Svelte</p>
  <h1>Start with an idea.</h1>
  <p>Svelte 5 on Vite. An edit shows at once.</p>
  <section class="card">
    <form onsubmit={add}>
      <input aria-label="Idea" placeholder="What could this become?" bind:value={text} />
      <button>Add</button>
    </form>
    <ul aria-label="Ideas">
      {#each ideas as idea, index (index)}<li>{idea}</li>{/each}
    </ul>
    <p role="status">{ideas.length === 1 ? '1 idea' : `${ideas.length} ideas`}</p>
  </section>
</main>
