const form = document.querySelector('form');
const status = document.querySelector('[role=status]');

async function showIdeas() {
  const ideas = await (await fetch('api/ideas')).json();
  const items = ideas.map(({ text }) => Object.assign(document.createElement('li'), { textContent: text }));
  document.querySelector('ul').replaceChildren(...items);
  status.textContent = ideas.length === 1 ? '1 idea' : `${ideas.length} ideas`;
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const response = await fetch('api/ideas', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text: form.elements.text.value }),
  });
  form.reset();
  if (response.ok) await showIdeas();
  else status.textContent = (await response.json()).error;
});

showIdeas();
