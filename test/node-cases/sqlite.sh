### statements, values and errors
node -e '
const { DatabaseSync } = require("node:sqlite"), db = new DatabaseSync(":memory:");
db.exec("create table t (id integer primary key, v unique); create table c (t references t); create virtual table f using fts5(body); -- done");
const add = db.prepare("insert into t (v) values (?)"); for (const v of [null, 1.5, 7n, "é\0€", new Uint8Array([1, 2]), ""]) add.run(v);
console.log(add.run(2n ** 60n), db.prepare("select v from t where id < :n").all({ n: 7 }).map(({ v }) => v), db.prepare("select id as n from t").columns(), db.prepare("select 1 where 0").get());
const big = db.prepare("select v from t where id = 7"); for (const bad of [() => big.get(), () => add.run(1.5), () => add.run(true), () => add.run({ x: 1 }), () => db.exec("insert into c values (99)"), () => db.prepare("selec"), () => new DatabaseSync("no/such.db"), () => require("sqlite")]) try { bad() } catch (e) { console.log(e.code, e.errcode, e.message.split("\n")[0]) }
big.setReadBigInts(true); const sql = db.createTagStore(); sql.run`insert into f values (${"quick fox"})`; console.log(big.get(), sql.get`select count(*) n, datetime(0, ${"unixepoch"}) d, unixepoch() > 1e9 now from f(${"fox"})`);
db.close(); try { add.run(1) } catch (e) { console.log(e.message, db.isOpen) }'
### functions, changesets and backups
node -e '
const { DatabaseSync, backup, constants } = require("node:sqlite"), [a, b] = [0, 1].map(() => new DatabaseSync(":memory:"));
a.function("twice", (n) => { if (n < 0) throw new RangeError("mine"); return n * 2 }); a.aggregate("total2", { start: 0, step: (sum, n) => sum + n, inverse: (sum, n) => sum - n });
for (const db of [a, b]) db.exec("create table t (n integer primary key)"); const session = a.createSession(); a.exec("insert into t values (1), (2), (3)");
console.log(a.prepare("select total2(twice(n)) over (rows 1 preceding) s from t").all().map(({ s }) => s), b.applyChangeset(session.changeset()), b.applyChangeset(session.changeset()), b.prepare("select sum(n) n from t").get().n);
b.setAuthorizer((action) => action === constants.SQLITE_DELETE ? 1 : 0); for (const bad of [() => a.exec("select twice(-1)"), () => b.exec("delete from t")]) try { bad() } catch (e) { console.log(e.name, e.message) }
backup(a, "copy.db").then(() => console.log(new DatabaseSync("copy.db", { readOnly: true }).prepare("select count(*) n from t").get().n))'
### two connections lock each other out
for mode in delete wal; do node -e '
const { DatabaseSync } = require("node:sqlite"), [a, b] = [0, 1].map(() => new DatabaseSync(`${process.argv[1]}.db`)), attempt = (f) => { try { return f() } catch (e) { return e.message } }, count = (db) => attempt(() => db.prepare("select count(*) n from t").get().n);
console.log(a.prepare(`pragma journal_mode = ${process.argv[1]}`).get().journal_mode); a.exec("create table t (n); begin; insert into t values (1)");
console.log(count(a), count(b), attempt(() => b.exec("insert into t values (2)"))); b.exec("begin"); count(b);
console.log(attempt(() => a.exec("commit")), count(b)); b.exec("commit"); if (a.isTransaction) a.exec("commit"); console.log(count(b)); a.close(); b.close()' $mode; done; ls
### processes take turns on one file
cat > add.js <<'X'
const db = new (require('node:sqlite').DatabaseSync)(process.argv[2], { timeout: 60000 }), add = db.prepare('insert into t select coalesce(max(n), 0) + 1, randomblob(5000) from t');
db.exec('pragma wal_autocheckpoint = 10');
for (let n = 0; n < 20; n++) { db.exec('begin immediate'); add.run(); db.exec('commit'); if (!db.prepare('select count(*) = max(n) ok from t').get().ok) throw new Error('torn') }
db.close();
X
for mode in delete wal; do
  node -e 'new (require("node:sqlite").DatabaseSync)(process.argv[1]).exec(`pragma journal_mode = ${process.argv[1]}; create table t (n unique, b)`)' $mode
  node add.js $mode & node add.js $mode & node add.js $mode; wait
  node -e 'console.log({ ...new (require("node:sqlite").DatabaseSync)(process.argv[1]).prepare("select count(*) n, (select * from pragma_integrity_check) ok from t").get() })' $mode
done
### a killed writer loses only its open transaction
for mode in delete wal; do
  node -e 'const db = new (require("node:sqlite").DatabaseSync)(process.argv[1]); db.exec(`pragma journal_mode = ${process.argv[1]}; pragma cache_size = 2; create table t (b); insert into t values (1); begin; insert into t values (zeroblob(200000))`); process.kill(process.pid, "SIGKILL")' $mode
  ls $mode-journal $mode-wal 2>/dev/null
  node -e 'const db = new (require("node:sqlite").DatabaseSync)(process.argv[1]); db.exec("insert into t values (2)"); console.log(db.prepare("select b from t").all().map(({ b }) => b)); db.close()' $mode
done 2>/dev/null; ls
### a database whose rows are still in a native program's WAL
node -e '
for (const [name, packed] of [["n.db", "H4sIAAAAAAACAwsO9MksSVVIyy/KTSxRMGZgYmBiYnBQUGBgYGCEYkoAI4PezI28IBYTwygYhAAAJ26OZQACAAA="], ["n.db-wal", "H4sIAAAAAAACAzOvZ2ti0H0kwcDAxAACL3Q0tQ99vrz5/xf939kLfycBhRiRxYOVc47rnP/CEhzok1mSqpCWX5SbWKJgDNTNxMTgoKDAADEIYhgEgPSzoPEJASYGvZkbeUGKGe8zANEooC+QZ2QT5+dn1C9JTMpJLSlhcg5ydQxxVQhxdPJxVSjRKNOExTMsXUy62Xg41izlGy8DWuyPgpEGUNLFqds3HsSvcz4EShdMjN8ZGP8AiVEwUgAzExMjCHECAENTiWxoBgAA"]]) fs.writeFileSync(name, zlib.gunzipSync(Buffer.from(packed, "base64")));
console.log(new (require("node:sqlite").DatabaseSync)("n.db").prepare("select sum(v) n from t").get().n)'; ls
