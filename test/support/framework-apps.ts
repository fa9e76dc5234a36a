// One order form, written three times. Each is bundled on this machine, so that the same files can be driven
// by the agent and by Playwright.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { compile } from 'svelte/compiler';

const PACKAGES = ['react@19.3.1', 'react-dom@19.3.1', 'react-router@7', 'vue@3.5', 'vue-router@4'];
const FOLDER = resolve('.cache/frameworks');

const REACT = `import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes } from 'react-router';
function Form() {
  const [form, setForm] = useState({ name: '', code: '', count: 1, day: '', note: '', gift: false, size: 'S', ship: 'post' });
  const [orders, setOrders] = useState([]);
  const [closed, setClosed] = useState(0);
  const dialog = useRef();
  const set = (name, value) => setForm({ ...form, [name]: value });
  const bind = (name) => ({ value: form[name], onChange: (event) => set(name, event.target.value) });
  return <main><h1>Order</h1>
    <form onSubmit={(event) => { event.preventDefault(); setOrders([...orders, form.name]); set('name', ''); }}>
      <label>Name <input required {...bind('name')} /></label>
      <label>Code <input maxLength={4} value={form.code} onChange={(event) => set('code', event.target.value.toUpperCase())} /></label>
      <label>Count <input type="number" {...bind('count')} /></label>
      <label>Day <input type="date" {...bind('day')} /></label>
      <label>Note <textarea {...bind('note')} /></label>
      <label><input type="checkbox" checked={form.gift} onChange={(event) => set('gift', event.target.checked)} /> Gift</label>
      <select aria-label="Size" {...bind('size')}><option value="S">Small</option><option value="L">Large</option></select>
      {['post', 'courier'].map((ship) => <label key={ship}><input type="radio" name="ship" checked={form.ship === ship} onChange={() => set('ship', ship)} /> {ship}</label>)}
      <button>Add</button>
    </form>
    <p>{JSON.stringify(form)}</p><ul>{orders.map((order) => <li key={order}>{order}</li>)}</ul>
    <button onClick={() => dialog.current.showModal()}>Clear</button> <p>Closed {closed}</p>
    <dialog ref={dialog} onClose={() => setClosed(closed + 1)}><form method="dialog"><p>Clear all?</p><button onClick={() => setOrders([])}>Yes</button></form></dialog>
    <Link to="/about">About</Link></main>;
}
createRoot(document.getElementById('app')).render(<BrowserRouter><Routes>
  <Route path="*" element={<Form />} />
  <Route path="/about" element={<p>About us <Link to="/">Back</Link></p>} />
</Routes></BrowserRouter>);`;

const VUE = `import { createApp } from 'vue/dist/vue.esm-bundler.js';
import { createRouter, createWebHistory } from 'vue-router';
const Form = {
  data: () => ({ form: { name: '', code: '', count: 1, day: '', note: '', gift: false, size: 'S', ship: 'post' }, orders: [], closed: 0 }),
  template: \`<main><h1>Order</h1>
    <form @submit.prevent="orders.push(form.name); form.name = ''">
      <label>Name <input required v-model.lazy="form.name"></label>
      <label>Code <input maxlength="4" :value="form.code" @input="form.code = $event.target.value.toUpperCase()"></label>
      <label>Count <input type="number" v-model="form.count"></label>
      <label>Day <input type="date" v-model="form.day"></label>
      <label>Note <textarea v-model="form.note"></textarea></label>
      <label><input type="checkbox" v-model="form.gift"> Gift</label>
      <select aria-label="Size" v-model="form.size"><option value="S">Small</option><option value="L">Large</option></select>
      <label v-for="ship in ['post', 'courier']"><input type="radio" name="ship" :value="ship" v-model="form.ship"> {{ ship }}</label>
      <button>Add</button>
    </form>
    <p>{{ JSON.stringify(form) }}</p><ul><li v-for="order in orders">{{ order }}</li></ul>
    <button @click="$refs.dialog.showModal()">Clear</button> <p>Closed {{ closed }}</p>
    <dialog ref="dialog" @close="closed++"><form method="dialog"><p>Clear all?</p><button @click="orders = []">Yes</button></form></dialog>
    <RouterLink to="/about">About</RouterLink></main>\`,
};
const routes = [{ path: '/:any(.*)', component: Form }, { path: '/about', component: { template: '<p>About us <RouterLink to="/">Back</RouterLink></p>' } }];
createApp({ template: '<RouterView />' }).use(createRouter({ history: createWebHistory(), routes })).mount('#app');`;

const SVELTE = `<script>
  let form = $state({ name: '', code: '', count: 1, day: '', note: '', gift: false, size: 'S', ship: 'post' });
  let orders = $state([]), closed = $state(0), path = $state(location.pathname), dialog = $state();
  function go(event) {
    event.preventDefault();
    history.pushState(null, '', event.currentTarget.href);
    path = location.pathname;
  }
</script>
{#if path === '/about'}<p>About us <a href="/" onclick={go}>Back</a></p>{:else}<main><h1>Order</h1>
  <form onsubmit={(event) => { event.preventDefault(); orders.push(form.name); form.name = ''; }}>
    <label>Name <input required bind:value={form.name}></label>
    <label>Code <input maxlength="4" bind:value={() => form.code, (code) => (form.code = code.toUpperCase())}></label>
    <label>Count <input type="number" bind:value={form.count}></label>
    <label>Day <input type="date" bind:value={form.day}></label>
    <label>Note <textarea bind:value={form.note}></textarea></label>
    <label><input type="checkbox" bind:checked={form.gift}> Gift</label>
    <select aria-label="Size" bind:value={form.size}><option value="S">Small</option><option value="L">Large</option></select>
    {#each ['post', 'courier'] as ship}<label><input type="radio" name="ship" value={ship} bind:group={form.ship}> {ship}</label>{/each}
    <button>Add</button>
  </form>
  <p>{JSON.stringify(form)}</p><ul>{#each orders as order}<li>{order}</li>{/each}</ul>
  <button onclick={() => dialog.showModal()}>Clear</button> <p>Closed {closed}</p>
  <dialog bind:this={dialog} onclose={() => closed++}><form method="dialog"><p>Clear all?</p><button onclick={() => (orders = [])}>Yes</button></form></dialog>
  <a href="/about" onclick={go}>About</a></main>{/if}`;

function install() {
  if (existsSync(FOLDER)) return;
  mkdirSync('.cache', { recursive: true });
  const draft = mkdtempSync(`${FOLDER}-`);
  const flags = ['--prefix', draft, '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'];
  execFileSync('npm', ['install', ...flags, ...PACKAGES], { stdio: 'ignore' });
  // Another test may have been quicker.
  if (!existsSync(FOLDER)) renameSync(draft, FOLDER);
}

const SOURCES = {
  react: () => REACT,
  vue: () => VUE,
  svelte: () =>
    `${compile(SVELTE, { name: 'App' }).js.code}\nimport { mount } from 'svelte'; mount(App, { target: document.getElementById('app') });`,
};
export const FRAMEWORKS = Object.keys(SOURCES);

/** `NAME.html`, and its script. */
export function frameworkApp(name) {
  install();
  const { outputFiles } = buildSync({
    stdin: { contents: SOURCES[name](), loader: 'jsx', resolveDir: FOLDER },
    jsx: 'automatic',
    format: 'esm',
    bundle: true,
    minify: true,
    write: false,
    logLevel: 'error',
  });
  return {
    [`${name}.html`]: `<!doctype html><meta charset="utf-8"><title>Order</title><div id="app"></div><script type="module" src="/${name}.js"></script>`,
    [`${name}.js`]: outputFiles[0].text,
  };
}

/** Does a call of the browser tool with Playwright's own input. */
export function actNatively(page, [action, name, text]) {
  if (action === 'press') return page.keyboard.press(text);
  const exact = { name, exact: true };
  const control = ['textbox', 'spinbutton', 'checkbox', 'radio', 'combobox', 'button', 'link']
    .map((role) => page.getByRole(role, exact))
    .reduce((all, one) => all.or(one));
  return action === 'click'
    ? control.click()
    : action === 'type'
      ? control.fill(text)
      : control.selectOption({ label: text });
}
