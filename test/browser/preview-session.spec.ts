import { expect, test } from '../support/app';

const SERVER = `require('http').createServer((request, response) => {
  response.setHeader('Content-Type', 'text/html');
  if (request.url === '/name') return response.end('the sandbox');
  response.end('<script type="module">document.body.append("Served by ", await (await fetch("name")).text())</script>');
}).listen(3000);`;

test('the preview follows what the terminal does, and a spinning page does not stall it', async ({
  page,
  app,
}) => {
  const spinning = '<script>try { while (true); } catch (error) { document.write(error.message) }</script>';
  await app.openProject({ 'index.html': spinning, 'server.js': SERVER });
  const look = async () =>
    (await app.pane('Preview')).frameLocator('iframe').frameLocator('iframe').locator('body');
  async function typeThenLook(line) {
    await (await app.pane('Terminal')).getByRole('textbox').focus();
    await page.keyboard.insertText(line);
    await page.keyboard.press('Enter');
    return look();
  }
  await expect(await look()).toContainText('The preview stopped a loop');
  await expect(await typeThenLook('echo Mended > index.html')).toHaveText('Mended');
  await expect(await typeThenLook('node server.js')).toHaveText('Served by the sandbox');
});
