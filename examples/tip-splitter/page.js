import { share } from './share.js';

const form = document.forms[0];

function update() {
  const values = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, Number(value)]));
  form.elements.share.value = share(values).toFixed(2);
}

form.addEventListener('input', update);
update();
