import { mount } from 'svelte';
import { attempt, toast } from './components/kit/toast.svelte';
import { TOKEN_IN_LINK } from './components/shell/room-tokens';
import { siteConfig } from './components/shell/site-config';
import { applyWaitingUpdate, keepForOffline } from './offline/register';
import App from './routes/App.svelte';
import './styles/tokens.css';
import './styles/base.css';

const READY = {
  offline: 'Tabwright now works offline.',
  update: 'A new version is ready. It starts when you next reload, with no other Tabwright tab open.',
};

// Before zod loads: it would try `eval`, which the content security policy refuses and reports.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });

void applyWaitingUpdate().then(async () => {
  if (/[?&]code=/.test(location.search)) await attempt(finishSignIn);
  void attempt(siteConfig);
  mount(App, { target: document.getElementById('app') ?? document.body });
  if (import.meta.env.PROD) keepForOffline((what) => keepSiteCourse().then(() => toast(READY[what])));
});
// A room's link may be opened in a tab that already shows the app.
addEventListener('hashchange', () => TOKEN_IN_LINK.test(location.hash) && location.reload());

async function finishSignIn(): Promise<void> {
  const query = location.search;
  // At once, so that the code is in no history entry or copied link.
  history.replaceState(null, '', location.pathname + location.hash);
  const { model } = await (await import('./store/settings/sign-in')).finishSignIn(query);
  toast(`Signed in to OpenRouter. ${model} is ready, and the model menu has the others.`, { tone: 'ok' });
}

/** A site's own course is not among the app's files. If it cannot be had, the workshop's page says why. */
async function keepSiteCourse(): Promise<void> {
  if (!(await siteConfig().catch(() => undefined))?.course) return;
  await import('./components/workshop/site-course').then(({ siteCourse }) => siteCourse()).catch(() => {});
}
