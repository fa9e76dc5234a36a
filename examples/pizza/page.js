import { totalOf } from './order.js';

const pizzas = [];

function add(name) {
  pizzas.push(name);
  document.querySelector('#total').textContent = totalOf(pizzas);
  document.querySelector('#order').textContent = pizzas.join(', ');
}

for (const button of document.querySelectorAll('button')) {
  button.addEventListener('click', () => add(button.value));
}
