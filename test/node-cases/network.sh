### Request, Response and Headers keep cookies and origins
cat > m.mjs <<'X'
import http from 'node:http';
const request = new Request('http://x/', { method: 'POST', body: 'b', headers: { cookie: 'a=1', origin: 'http://o', host: 'h' } }), reply = new Response('x', { headers: [['set-cookie', 'a=1'], ['set-cookie', 'b=2']] });
console.log([...request.clone().headers], reply.clone().headers.getSetCookie(), new Request(request, { body: 'c' }).headers.get('cookie'), reply.bodyUsed, await reply.text(), reply.bodyUsed, await reply.text().catch((e) => e.message));
const server = http.createServer(async (q, s) => { const form = await new Response(q, { headers: q.headers }).formData(); s.setHeaders(new Headers([['set-cookie', 'c=3'], ['set-cookie', 'd=4']])); s.end(`${q.headers.cookie} ${await form.get('f').text()}`) }).listen(0).unref();
const body = new FormData(); body.set('f', new Blob(['file']), 'n.txt');
const answer = await fetch(`http://localhost:${server.address().port}`, { method: 'PUT', body, headers: { cookie: 'z=9' } }); console.log(answer.headers.getSetCookie(), await answer.text(), answer.constructor.name, new Headers({ a: 1 }));
X
node m.mjs
### fetch streams an endless answer, and the server hears that it left
node -e '
const server = http.createServer((q, s) => { stream.pipeline(async function* () { for (;;) yield "x".repeat(9999) }, s, (e) => { console.log("server", e.code); server.close(); server.closeAllConnections() }) }).listen(0, async () => {
  const stop = new AbortController(), { body } = await fetch(`http://127.0.0.1:${server.address().port}`, stop); let size = 0;
  try { for await (const chunk of body) if ((size += chunk.length) > 1e6) stop.abort() } catch (e) { console.log("client", e.name) } })' | sort
### a WebSocket talks to a server that takes the upgrade
node -e '
const server = http.createServer().on("upgrade", (q, socket) => {
  const accept = require("crypto").hash("sha1", q.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11", "base64");
  socket.write(`HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Protocol: chat\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`); server.close();
  socket.on("data", (f) => socket[f[0] === 0x88 ? "end" : "write"](Buffer.from([f[0], f[1] & 127, ...f.subarray(6).map((b, at) => b ^ f[2 + at % 4])])));
}).listen(0, () => { const ws = new WebSocket(`ws://localhost:${server.address().port}`, "chat"); ws.onopen = () => ws.send("hé"); ws.onmessage = ({ data }) => { console.log(ws.protocol, data); ws.close(4000, "bye") }; ws.onclose = (e) => console.log(e.code, e.reason, e.wasClean, ws instanceof http.WebSocket) })'
### an agent lends one connection to requests in turn
node -e '
let connections = 0; const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const server = http.createServer((q, s) => { s.send = s.transmit = null; s.writeEarlyHints({ link: "</a>; rel=preload" }); s.setHeader("Trailer", "X-Sum"); s.addTrailers({ "X-Sum": q.url }); q.pipe(s) }).on("connection", () => connections++).listen(0, async () => {
  const ask = (path) => new Promise((done) => { const seen = [], q = http.request({ port: server.address().port, method: "POST", path, agent, headers: { expect: "100-continue" } }, (s) => s.on("data", (d) => seen.push(`${d}`)).on("end", () => done([...seen, s.trailers["x-sum"]].join())));
    q.on("information", (i) => seen.push(i.statusCode)).on("continue", () => q.end("body")) });
  console.log(await Promise.all(["/a", "/b"].map(ask)), await ask("/c"), connections); server.close() })'
### pipelined, malformed and old requests
node -e '
const server = http.createServer((q, s) => { s.sendDate = false; setTimeout(() => s.end(q.url), q.url === "/slow" ? 20 : 0) }).listen(0, async () => {
  for (const text of ["GET /slow HTTP/1.1\r\nHost: a\r\n\r\nGET /fast HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n", "GET /old HTTP/1.0\r\n\r\n", "nonsense", `GET / HTTP/1.1\r\nA: ${"a".repeat(17000)}\r\n\r\n`]) {
    const socket = net.connect(server.address().port); socket.write(text); console.log(JSON.stringify((await socket.toArray()).join(""))) }
  server.close() })'
### servers and clients meet at a path
cat > s.js <<'X'
const server = require('http').createServer((q, s) => { s.setHeader('Connection', 'close'); s.end(q.url); server.close() }).listen('api.sock', () => {
  require('net').createServer().on('error', (e) => console.log(e.code)).listen('./api.sock');
  require('child_process').exec(`node -e 'http.get({ socketPath: "${process.cwd()}/api.sock", path: "/hi" }, (s) => s.pipe(process.stdout))'`, (_, out) => { console.log(out); require('net').connect('api.sock').on('error', (e) => console.log(e.message)) });
  console.log(server.address());
});
X
node s.js
### block lists
node -e '
const list = new net.BlockList(); list.addSubnet("10.1.0.0", 16); list.addAddress("fe80::1", "ipv6"); list.addRange("1.1.1.1", "1.1.2.0");
console.log(list.rules, ["10.1.9.9", "10.2.0.0", "1.1.1.200", "x"].map((a) => list.check(a)), list.check("::ffff:10.1.0.1", "ipv6"), list.check("fe80:0::1", "ipv6"))'
### a mock can play the server by taking over a socket's handle
node -e '
const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  this._writeGeneric = (_, bytes, __, done) => { if (bytes.length) new Proxy(this, {}).push("HTTP/1.1 200 OK\r\nContent-Length: 6\r\nConnection: close\r\n\r\nmocked"); done() };
  const takeOver = () => { this._handle.connect = (request) => void setImmediate(() => request.oncomplete(0, this._handle, request, true, true)) };
  if (this._handle) takeOver(); else this.once("connectionAttempt", takeOver);
  return connect.apply(this, args) };
const server = http.createServer((q, s) => s.end("real")).listen(0, () => http.get({ host: "127.0.0.1", port: server.address().port }, (s) => s.on("data", (d) => { console.log(String(d)); process.exit() })))'
### a server has a handle while it listens, and a path can be too long
node -e 'const server = net.createServer().listen(0, () => { console.log(!!server._handle, server.close()._handle); fs.stat("/none".repeat(900), (e) => console.log(e.code)) })'
### an https server answers the clients that trust it, and no plain one
# A throwaway key, made for this case.
cat > pair.pem <<'E'
-----BEGIN PRIVATE KEY-----
MC4CAQAwBQYDK2VwBCIEIB+ygGD16E9x/oG9KAjLWneB94E91yPyajKgp61unYwr
-----END PRIVATE KEY-----
-----BEGIN CERTIFICATE-----
MIHkMIGXAhQ6ggaDNMNopPgi0Ut6Ambd8VFhjDAFBgMrZXAwFDESMBAGA1UEAwwJ
bG9jYWxob3N0MCAXDTI2MTIyNTIxNTIzOFoYDzIxMjYxMjAxMjE1MjM4WjAUMRIw
EAYDVQQDDAlsb2NhbGhvc3QwKjAFBgMrZXADIQAcR+wqqKISHPPNwdwKpoVJgnZs
8uDf5WAaySozxI65gDAFBgMrZXADQQAJbZN37J2asoZO5S44ZkT/xf449+ERdmUw
nXvxmJ9YpTjamrqFSTzsd5E4eGWsOr0rfApO6O7w/umTzE90XqMG
-----END CERTIFICATE-----
E
cat > s.mjs <<'E'
import fs from 'node:fs'; import http from 'node:http'; import https from 'node:https';
const pem = fs.readFileSync('pair.pem');
const secure = https.createServer({ key: pem, cert: pem }, (q, r) => r.end(`${q.url} ${q.socket.encrypted}`)).listen(0);
const plain = http.createServer((q, r) => r.end('plain')).listen(0);
console.log(secure instanceof https.Server, plain instanceof https.Server);
const get = (client, server, options) => new Promise((done) => client
  .get({ port: server.address().port, path: '/a', ...options }, (r) => r.on('data', (b) => done(`${b} ${r.socket.authorized}`)))
  .on('error', (e) => done(e.code)));
console.log(await get(https, secure), await get(https, secure, { ca: [pem], agent: false }));
console.log(await get(https, secure, { rejectUnauthorized: false, agent: false }));
console.log(await get(http, secure), await get(https, plain, { rejectUnauthorized: false }));
process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';
console.log(await (await fetch(`https://localhost:${secure.address().port}/b`)).text());
secure.close(); plain.close();
E
node s.mjs 2> /dev/null
