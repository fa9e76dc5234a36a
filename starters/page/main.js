import { summaryOf, withIdea } from './ideas.js';

const form = document.querySelector('form');
let ideas = [];

form.addEventListener('submit', (event) => {
  event.preventDefault();
  ideas = withIdea(ideas, form.elements.idea.value);
  form.reset();

  const items = ideas.map((idea) => Object.assign(document.createElement('li'), { textContent: idea }));
  document.querySelector('ul').replaceChildren(...items);
  document.querySelector('[role=status]').textContent = summaryOf(ideas);
});
