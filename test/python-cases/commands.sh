### a one-liner prints
python3 -c "print(2 ** 100, 0.1 + 0.2, 'é😀'.upper(), f'{1234567.891:,.2f}')"
python -c 'import sys; print(sys.version_info[:2])'; python --version | cut -d. -f1,2
### arguments and the script's name
echo 'import sys; print(sys.argv, __name__, __file__, sys.path[0])' > a.py
python a.py one "two words" -x --y=1 ''
python -c 'import sys; print(sys.argv, repr(sys.path[0]))' a b
### a heredoc is the program
python3 - x <<'E'
import sys
for n in range(2):
    print(n, sys.argv)
E
echo 'print("piped")' | python3
### a heredoc edits a file
printf 'total = a + b\r\nprint(total)\r\n' > cart.py
python3 <<'E'
from pathlib import Path
path = Path("cart.py")
path.write_bytes(path.read_bytes().replace(b"a + b", b"a - b"))
E
od -c cart.py
### JSON from a pipe
echo '{"b": [1, 2.5, null], "a": "ü"}' | python3 -c 'import json,sys; d=json.load(sys.stdin); print(d["b"], d)'
echo '{"b":1,"a":[true]}' | python3 -m json.tool --sort-keys
echo '{bad' | python3 -m json.tool 2>&1; echo $?
### lines of standard input
printf 'b\na\nb' | python3 -c 'import sys,collections; print(collections.Counter(l.strip() for l in sys.stdin))' | tr a-z A-Z
### input() and its end
printf 'Ada\n' | python -c 'print("Hello", input("Name: ")); input()' 2>&1
### input that is not read is left for the next command
printf 'one\ntwo\n' | { python -c 'print("first")'; cat; }
printf 'a\nb\n' | while read x; do python -c "print('$x' * 2)"; done
### bytes pass through unchanged
python -c 'import sys; sys.stdout.buffer.write(bytes(range(256)) * 1000)' | python -c 'import sys,hashlib; print(hashlib.sha256(sys.stdin.buffer.read()).hexdigest())'
### a reader that stops early
python -c 'for n in range(10**7): print(n)' 2>/dev/null | head -2
### the environment
export SHOP=open; NAME='a b=c' python -c 'import os; print(os.environ["NAME"], os.getenv("SHOP"), os.getenv("NONE"))'
python -c 'import os; os.environ["LEFT"] = "1"'; python -c 'import os; print("LEFT" in os.environ)'
### exit codes
python -c 'import sys; sys.exit(3)'; echo $?
python -c 'raise SystemExit("no good")' 2>&1; echo $?
python -c 'import os; print("kept", flush=True); os._exit(7)'; echo $?
python -c 'exit(256 + 4)'; echo $?
python -c 'assert 1 == 2, "sums"' 2>&1 || echo failed
### a traceback shows the user's lines
printf 'def share(a, b):\n    return a / b\n' > maths.py
printf 'from maths import share\nprint("before")\nshare(1, 0)\n' > main.py
python main.py 2>errors; echo $?; cat errors
### chained errors and suggestions
python -c '
try:
    {}["k"]
except KeyError as error:
    raise ValueError("bad") from error' 2>&1
python -c 'import math; math.sqr(2)' 2>&1 | tail -1
### syntax errors
printf 'def f(:\n    pass\n' > bad.py; python bad.py 2>&1; echo $?
python -m py_compile bad.py 2>&1; echo $?
echo 'x = 1' > good.py; python -m py_compile good.py && python -m compileall -q good.py && echo fine
python -c 'import ast; ast.parse(open("good.py").read()); print("parses")'
### a missing script, module or option
python none.py 2>&1 | sed 's/^[^:]*://; s/\[Errno [0-9]*] //'; python none.py 2>/dev/null; echo $?
python -m none 2>&1 | sed 's/^[^:]*://'
python -c 'import none' 2>&1 | tail -1
python --nonsense 2>/dev/null; echo $?
### a package runs with -m
mkdir -p app/core; touch app/__init__.py; echo 'NAME = "core"' > app/core/names.py
echo 'from .core.names import NAME; print(NAME, __package__)' > app/__main__.py
python -m app; echo 'print("folder")' > app/core/__main__.py; python app/core
### PYTHONPATH and the working folder
mkdir -p src/lib; echo 'X = 5' > src/lib/x.py
PYTHONPATH=src python -c 'from lib.x import X; print(X)'
cd src && python -c 'import os; print(os.getcwd()); os.chdir("lib"); print(os.listdir()[-1], os.path.abspath(".."))'
### an edited module is read afresh
echo 'v = 3 + 1' > m.py; python -c 'import m; print(m.v)'
echo 'v = 3 - 1' > m.py; python -c 'import m; print(m.v)'
sed -i 's/-/*/' m.py; python -c 'import m; print(m.v)'
### one run leaves nothing for the next
python -c 'import builtins, os, sys; builtins.left = 1; os.sep = "!"; sys.setrecursionlimit(99); os.umask(0o77); os.chdir("/tmp")'
python -c 'import builtins, os, sys; print(hasattr(builtins, "left"), os.sep, sys.getrecursionlimit(), oct(os.umask(0)), os.getcwd())'
[ "$(python -c 'import random; print(random.random())')" != "$(python -c 'import random; print(random.random())')" ] && echo random
### the interpreter's options
python -O -c 'assert False; print(__debug__)'
python -W error -c 'import warnings; warnings.warn("old", DeprecationWarning)' 2>&1 | tail -1
python -I -S -B -u -X utf8 -c 'import sys; print(sys.flags.isolated, sys.flags.no_site, sys.flags.utf8_mode)'
python -u -c 'import sys; print(1); print(2, file=sys.stderr); print(3)' 2>&1
### a script with a shebang
printf '#!/usr/bin/env python3\nimport sys\nprint(sys.argv)\n' > tool; chmod +x tool; ./tool a
echo x y | xargs -n1 ./tool
### a script saved on Windows
printf '\xef\xbb\xbfprint("bom")\r\nif True:\r\n    print("crlf")\r\n' > w.py; python w.py
printf '# coding: latin-1\nprint("\xe9")\n' > l.py; python l.py
### argparse
cat > cli.py <<'E'
import argparse
parser = argparse.ArgumentParser(description="Counts.")
parser.add_argument("--count", type=int, default=1)
print(parser.parse_args())
E
python cli.py --count 3; python cli.py --count x 2>&1; echo $?; python cli.py -h
### the prompt reads from a pipe with -i
printf 'x = 6\nx * 7\n1/0\n"after"\n' | python -i -q 2>/dev/null
### exit handlers run, and open files are flushed
python -c 'import atexit; atexit.register(print, "bye"); f = open("left.txt", "w"); f.write("unclosed")'; cat left.txt
### errors of files have Linux's numbers
mkdir full; touch full/f
python - <<'E'
import errno, os
for attempt in (lambda: open("none"), lambda: open("full"), lambda: os.mkdir("full"), lambda: os.rmdir("full"),
                lambda: open("full/f/x"), lambda: os.rename("a", "b"), lambda: os.close(99), lambda: os.remove("full"),
                lambda: open("full/f", "x")):
    try:
        attempt()
    except OSError as error:
        print(type(error).__name__, error, errno.errorcode[error.errno])
print(repr(OSError(2, "mine")), OSError(44, "mine").errno, os.strerror(errno.EACCES), errno.ENOENT)
E
### reading, writing and seeking
python - <<'E'
with open("f.txt", "w") as f: f.write("one\ntwo\n")
with open("f.txt", "a") as f: print("three", file=f)
with open("f.txt", "r+b") as f:
    f.seek(4); f.write(b"TWO"); f.seek(-3, 2); print(f.read(), f.tell()); f.truncate(11)
print(open("f.txt").readlines())
E
cat f.txt
### pathlib, glob and walk
mkdir -p src/a src/b; touch src/a/x.py src/b/y.py src/b/z.txt 'src/naïve file.py'
python - <<'E'
import glob, os
from pathlib import Path
print(sorted(map(str, Path("src").rglob("*.py"))), sorted(glob.glob("src/**/*.txt", recursive=True)))
print(sorted((top, sorted(names)) for top, _, names in os.walk("src")))
print(sorted((entry.name, entry.is_dir()) for entry in os.scandir("src")))
Path("out/deep").mkdir(parents=True, exist_ok=True); Path("out/deep/f").touch()
E
find out | sort
### shutil copies, moves and removes
mkdir -p a/b; echo 1 > a/b/f; chmod +x a/b/f; ln -s b/f a/link
python -c 'import shutil; shutil.copytree("a", "c", symlinks=True); shutil.move("c/b/f", "g"); shutil.copy2("g", "h"); shutil.rmtree("a"); print(bool(shutil.which("git")), shutil.which("nonesuch"))'
find . | sort; [ -x h ] && readlink c/link
### links, modes and times
python - <<'E'
import os, stat
open("f", "w").close(); os.symlink("f", "l"); os.chmod("f", 0o640); os.utime("f", (1e9, 1e9 + 0.5))
print(os.readlink("l"), os.path.islink("l"), os.path.realpath("l"), stat.filemode(os.stat("l").st_mode))
print(os.path.getmtime("f"), os.path.samefile("f", "l"), os.access("f", os.X_OK), os.path.getsize("f"))
E
### temporary files
python - <<'E'
import os, tempfile
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as nameless, tempfile.NamedTemporaryFile("w") as named:
    nameless.write(b"abc"); nameless.seek(0); named.write("x"); named.flush()
    print(nameless.read(), open(named.name).read(), os.path.isdir(folder))
print(os.path.exists(folder), os.path.exists(named.name))
E
### descriptors, pipes and devices
python - <<'E' | cat
import os, sys
saved = os.dup(1); os.dup2(os.open("caught", os.O_WRONLY | os.O_CREAT), 1); os.write(1, b"hidden\n"); os.dup2(saved, 1)
r, w = os.pipe(); os.write(w, b"piped"); os.close(w)
print(os.read(r, 99), os.read(r, 99), sys.stdout.isatty(), open(os.devnull).read() == "", len(os.urandom(9)), flush=True)
open("/dev/stdout", "a").write("device\n")
E
cat caught; echo sub | python -c 'print(open("/dev/stdin").read())'
### mmap
printf 'hello world' > f; python -c '
import mmap
with open("f", "r+b") as f, mmap.mmap(f.fileno(), 0) as m:
    print(m.find(b"world")); m[:5] = b"HELLO"'; cat f
### CSV
printf 'name,price\n"Tea, green",2.50\nCake,3\n' > p.csv
python -c '
import csv, decimal
rows = list(csv.DictReader(open("p.csv", newline="")))
print(sum(decimal.Decimal(row["price"]) for row in rows))
csv.writer(open("o.csv", "w", newline="")).writerows(row.values() for row in rows)'; od -c o.csv
### TOML, INI and XML
printf '[project]\nname = "shop"\n' > pyproject.toml
python -c 'import tomllib; print(tomllib.load(open("pyproject.toml", "rb")))'
python -c 'import configparser as c; p = c.ConfigParser(); p.read("pyproject.toml"); print(dict(p["project"]))'
python -c 'import xml.etree.ElementTree as E; print([e.attrib for e in E.fromstring("<a><b x=\"1\"/></a>")])'
### editing in place with re and fileinput
printf 'let a = 1\nlet b = 2\n' > x.js
python -c '
import fileinput, re
for line in fileinput.input("x.js", inplace=True): print(re.sub(r"\blet (\w)", r"const \1", line), end="")'; cat x.js; ls
### archives
mkdir d; echo text > d/f
python -m zipfile -c a.zip d && python -m zipfile -e a.zip z && cat z/d/f
python -m tarfile -c a.tar.gz d && tar xzOf a.tar.gz d/f
python -c 'import bz2, gzip, lzma; print([m.decompress(m.compress(b"ab" * 99)) == b"ab" * 99 for m in (bz2, gzip, lzma)])'
### hashes and passwords
python - <<'E'
import base64, hashlib, hmac, secrets, uuid
print(hashlib.md5(b"a").hexdigest(), hmac.new(b"k", b"m", "sha256").hexdigest(), base64.b64encode(b"hi"))
print(hashlib.pbkdf2_hmac("sha256", b"pw", b"salt", 100).hex(), hashlib.scrypt(b"pw", salt=b"s", n=16, r=8, p=1, dklen=8).hex())
print(uuid.uuid5(uuid.NAMESPACE_DNS, "a"), uuid.uuid4().version, len(secrets.token_hex(4)))
E
### numbers
python - <<'E'
import fractions, math, random, statistics, struct
random.seed(4); print(random.random(), random.randint(1, 10**12), random.sample(range(50), 3))
print(math.factorial(25), math.isqrt(10**40), round(2.675, 2), math.sin(1), statistics.stdev([1, 2, 4]), fractions.Fraction(3, 6))
print(struct.pack("<qd", 2**40, 1.5).hex(), 2**63 // 3, int(1e18))
E
### dates
python - <<'E'
import calendar, datetime as d, time
moment = d.datetime(2040, 2, 28, 23, tzinfo=d.UTC) + d.timedelta(hours=2)
print(moment.isoformat(), moment.timestamp(), moment.strftime("%a %d %b %Y %j"), d.datetime.strptime("3/4/21", "%d/%m/%y"))
print(calendar.monthrange(2024, 2), time.strftime("%F %T", time.gmtime(2**32)), d.datetime.now().year > 2020)
E
### time zones
for zone in UTC America/New_York; do TZ=$zone python -c '
import datetime as d, time
print(time.tzname, time.timezone, time.localtime(1720000000), time.mktime((2024, 1, 2, 3, 4, 5, 0, 0, -1)))
print(d.datetime(2024, 7, 1).astimezone().strftime("%c %Z %z"), d.datetime.fromtimestamp(0))'; done
### dataclasses, typing, enum and match
python - <<'E'
import copy, dataclasses, enum, pickle, pprint
class Size(enum.Enum): S = 1
@dataclasses.dataclass(frozen=True)
class Item[T]:
    name: T
    size: Size = Size.S
match pickle.loads(pickle.dumps(copy.deepcopy(Item("tea")))):
    case Item(name=name) as item: pprint.pp((name, dataclasses.asdict(item), t"{name}!".strings))
E
### logging and warnings
python -c 'import logging; logging.basicConfig(level="INFO", format="%(levelname)s %(threadName)s %(message)s"); logging.info("a %s", 1)' 2>&1
python -c 'import logging; logging.basicConfig(filename="log"); logging.error("kept")'; cat log
### deep recursion
python -c '
import functools, sys
def down(n): return down(n + 1)
try: down(0)
except RecursionError as error: print(error)
sys.setrecursionlimit(100000)
def depth(n): return n and 1 + depth(n - 1)
@functools.cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
print(depth(50000), fib(400))'
### sqlite3 in a file
python - <<'E'
import sqlite3
with sqlite3.connect("shop.db") as db:
    db.execute("create table item(name unique, price)")
    db.executemany("insert into item values(?, ?)", [("tea", 2.5), ("cake", 3)])
try: db.execute("insert into item values('tea', 1)")
except sqlite3.IntegrityError as error: print(error)
E
python -m sqlite3 shop.db 'select count(*), sum(price) from item'; ls
### sqlite3 with a write-ahead log
python -c 'import sqlite3; db = sqlite3.connect("w.db"); print(db.execute("pragma journal_mode=wal").fetchone()); db.executescript("create table t(a); insert into t values(1)"); print(sqlite3.connect("w.db").execute("select * from t").fetchall())'
python -m sqlite3 w.db 'select a from t'
### unittest
cat > test_sums.py <<'E'
import unittest
from unittest import mock
class Sums(unittest.TestCase):
    def test_good(self):
        with mock.patch("time.sleep") as sleep:
            import time; time.sleep(99); sleep.assert_called_once_with(99)
    def test_bad(self): self.assertEqual([1, 2], [1, 3])
    @unittest.skip("later")
    def test_skipped(self): pass
class Later(unittest.IsolatedAsyncioTestCase):
    async def test_async(self): pass
E
python -m unittest -v 2>report; echo $?; sed 's/ in [0-9.]*s//' report
python -m unittest test_sums.Sums.test_good 2>&1 | tail -1
### doctest
printf 'def f():\n    """\n    >>> f()\n    2\n    """\n    return 1\n' > d.py; python -m doctest d.py
### pdb, dis and cProfile
printf 'x = 41\nbreakpoint()\nprint(x + 1)\n' > p.py; printf 'p x\nc\n' | python p.py
python -m cProfile -o out -m this | head -1; python -m timeit -n1 -r1 pass | cut -d: -f1
### time.sleep
python -c 'import time; start = time.monotonic(); time.sleep(0.05); time.sleep(0); print(time.monotonic() - start >= 0.05)'
### asyncio
python - <<'E'
import asyncio
async def after(seconds, value):
    await asyncio.sleep(seconds); return value
async def main():
    print(await asyncio.gather(after(0.02, "a"), after(0.01, "b")), await asyncio.to_thread(sum, [1, 2]))
    try: await asyncio.wait_for(after(60, "never"), 0.01)
    except TimeoutError: print("timed out")
    queue = asyncio.Queue()
    async with asyncio.TaskGroup() as group:
        got = group.create_task(queue.get()); group.create_task(queue.put(5))
    print(got.result())
asyncio.run(main())
E
### a thread pool
python - <<'E'
from concurrent.futures import ThreadPoolExecutor, as_completed
from multiprocessing.pool import ThreadPool
with ThreadPoolExecutor(3) as pool:
    print(list(pool.map(pow, range(5), [2] * 5)), repr(pool.submit(int, "x").exception()))
    print(sorted(done.result() for done in as_completed([pool.submit(abs, -n) for n in range(3)])))
with ThreadPool(2) as pool: print(pool.map(str, [1, 2]))
E
### threads, locks and queues
python - <<'E'
import queue, threading, time
jobs, results, lock, own = queue.Queue(1), [], threading.RLock(), threading.local()
def work():
    own.name = threading.current_thread().name
    while (job := jobs.get()) is not None:
        with lock:
            before = len(results); time.sleep(0.001); results.append(before)
        assert own.name == threading.current_thread().name
workers = [threading.Thread(target=work) for _ in range(3)]
for worker in workers: worker.start()
for job in [*range(6), None, None, None]: jobs.put(job)
for worker in workers: worker.join()
print(results, threading.active_count(), hasattr(own, "name"), threading.Event().wait(0.01))
threading.Thread(target=time.sleep, args=[999], daemon=True).start()
threading.Timer(0.02, print, ["the timer is waited for"]).start()
E
### an error in a thread
python -c 'import threading; t = threading.Thread(target=lambda: 1 / 0, name="T"); t.start(); t.join()' 2>errors; echo $?; head -1 errors; tail -1 errors
### a thread that spins until another sets a flag
python - <<'E'
import threading, time
done = False
def spin():
    while not done: pass
thread = threading.Thread(target=spin); thread.start(); time.sleep(0.01); done = True; thread.join(); print("stopped")
E
### subprocess.run
python - <<'E'
import subprocess as s
print(s.run(["echo", "a  b", "$HOME"], capture_output=True, text=True))
print(s.check_output("tr a-z A-Z | sort -r", shell=True, input=b"a\nb\n"))
print(s.run("echo out; echo err >&2; exit 3", shell=True, stdout=s.PIPE, stderr=s.STDOUT))
print(s.getoutput("echo $PWD"), s.check_output(["sh", "-c", "echo $A $PWD"], env={"A": "1"}, cwd="/tmp"))
for command in (["false"], ["nonesuch"]):
    try: s.run(command, check=True)
    except (s.CalledProcessError, FileNotFoundError) as error: print(error)
with open("out", "w") as out: s.run(["echo", "filed"], stdout=out)
E
cat out
### subprocess with a time limit, and Popen
python - <<'E'
import subprocess as s, sys
try: s.run(["sleep", "60"], timeout=0.1)
except s.TimeoutExpired as error: print(type(error).__name__)
child = s.Popen([sys.executable, "-uc", "while True: print(input()[::-1])"], stdin=s.PIPE, stdout=s.PIPE, text=True, bufsize=1)
for word in ("abc", "def"):
    print(word, file=child.stdin); print(child.stdout.readline().strip(), child.poll())
child.terminate(); print(child.wait())
first = s.Popen(["printf", "2\n1\n"], stdout=s.PIPE); print(s.check_output(["sort"], stdin=first.stdout), first.wait())
E
### os.system, os.popen and os.execvp
echo typed | python -c 'import os; print(os.system("echo child; exit 2"), os.popen("echo read").read(), input())'
python -c 'import os; os.execvp("sh", ["sh", "-c", "echo replaced; exit 5"])'; echo $?
### Python runs git and node, and node runs Python
python -c 'import subprocess as s; s.run(["git", "init", "-q"]); open("f", "w"); print(s.check_output(["git", "status", "--short"]), s.check_output(["node", "-p", "6 * 7"]))'
node -e 'require("child_process").execFile("python3", ["-c", "print(6 * 7)"], (error, out) => console.log(error, out))'
### asyncio starts a process
python -c '
import asyncio
async def main():
    child = await asyncio.create_subprocess_shell("cat; exit 4", stdin=-1, stdout=-1)
    print(await child.communicate(b"x"), child.returncode)
asyncio.run(main())'
### a second process with a pipe
cat > mp.py <<'E'
import multiprocessing as m
def double(pipe): pipe.send(pipe.recv() * 2)
if __name__ == "__main__":
    near, far = m.Pipe(); child = m.Process(target=double, args=[far]); child.start()
    near.send([1]); print(near.recv()); child.join(); print(child.exitcode)
E
python mp.py
### signals
python -c '
import os, signal, time
def ring(*_): raise TimeoutError
signal.signal(signal.SIGALRM, ring)
for wait in (lambda: time.sleep(60), lambda: any(False for _ in iter(int, 1))):
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    try: wait()
    except TimeoutError: print("rang")
signal.signal(signal.SIGUSR1, lambda *_: print("usr1")); os.kill(os.getpid(), signal.SIGUSR1)'
python -c 'raise KeyboardInterrupt' 2>/dev/null; echo $?
### timeout and kill end a program
timeout 1 python -c 'while True: pass'; echo $?
python -c 'import signal, sys, time; signal.signal(signal.SIGTERM, lambda *_: sys.exit(print("closing"))); open("up", "w"); time.sleep(60)' &
until [ -e up ]; do sleep 0.05; done; kill $!; wait
### several at once
for n in 1 2 3; do python -c "open('f$n', 'w').write('$n')" & done; wait; cat f1 f2 f3
### http.server answers curl
echo '<h1>Hi</h1>' > index.html
python -m http.server 48611 --bind 127.0.0.1 >/dev/null 2>&1 &
until curl -s localhost:48611/; do sleep 0.1; done
curl -s -o /dev/null -w '%{http_code}\n' localhost:48611/none
python -c 'import urllib.request as u; r = u.urlopen("http://localhost:48611/index.html"); print(r.status, r.headers["content-type"], r.read())'
kill $!
### a server on a thread answers its own process
python - <<'E'
import http.client, threading, wsgiref.simple_server as w
def app(environ, start):
    start("201 Created", []); return [environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])).upper()]
server = w.make_server("127.0.0.1", 0, app); threading.Thread(target=server.serve_forever, args=[0.01]).start()
client = http.client.HTTPConnection("127.0.0.1", server.server_port); client.request("POST", "/", "x" * 300000)
response = client.getresponse(); print(response.status, response.read() == b"X" * 300000); server.shutdown()
E
### sockets
python - <<'E'
import asyncio, socket
with socket.create_server(("127.0.0.1", 0)) as server:
    address = server.getsockname()
    with socket.create_connection(address, timeout=0.01) as client:
        try: client.recv(1)
        except TimeoutError as error: print(error)
try: socket.create_connection(address)
except OSError as error: print(error, socket.socket().connect_ex(address))
async def echo(reader, writer):
    writer.write(await reader.read()); writer.close()
async def main():
    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        writer.write(b"echo"); writer.write_eof(); print(await reader.read())
asyncio.run(main())
E
### pools and queues of processes
cat > p.py <<'E'
import multiprocessing as m, os
from concurrent.futures import ProcessPoolExecutor
def add(jobs, results, lock):
    with lock: results.put(sum(iter(jobs.get, None)))
if __name__ == "__main__":
    with m.Pool(2) as pool: print(pool.map(abs, range(-3, 1)), pool.apply(os.getpid) != os.getpid())
    with ProcessPoolExecutor(1) as pool: print(len(pool.submit(bytes, 10**6).result()), repr(pool.submit(int, "x").exception()))
    jobs, results, lock = m.Queue(), m.Queue(), m.Lock()
    child = m.Process(target=add, args=[jobs, results, lock]); child.start()
    for job in (1, 2, None): jobs.put(job)
    print(results.get()); child.join(); print(child.exitcode)
E
python p.py
### named time zones
python - <<'E'
import datetime as d, os, time, zoneinfo as z
for name in ("UTC", "Europe/Paris", "America/New_York", "Asia/Kolkata", "Asia/Tokyo", "Australia/Sydney", "America/Sao_Paulo"):
    print([(f"{moment:%F %R %z %Z}", str(moment.dst())) for month in (1, 7) if (moment := d.datetime(2044, month, 1, tzinfo=d.UTC).astimezone(z.ZoneInfo(name)))])
print([d.datetime(2024, 11, 3, 1, 30, fold=fold, tzinfo=z.ZoneInfo("America/New_York")).timestamp() for fold in (0, 1)], "Europe/Rome" in z.available_timezones())
try: z.ZoneInfo("Mars/Base")
except KeyError as error: print(error)
os.environ["TZ"] = "Europe/London"; time.tzset(); print(time.tzname, time.altzone, time.strftime("%R %Z", time.localtime(1720000000)))
E
### GNU's date formats
python -c 'import datetime as d; print(d.datetime(2024, 1, 5, 15, 4).strftime("%l:%M%P|%k|%-l|%^b %-d|%e|%_m|%10A|%Q|100%%|%f|%Z|%"))'
### clocks
python -c '
import resource, time
for clock in (time.time, time.perf_counter): print(all(clock() < clock() for _ in range(1000)) or clock is time.time, len({clock() for _ in range(1000)}) > 100)
before = time.process_time(); time.sleep(0.5); print(time.process_time() - before < 0.5, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > 0)'
### shelve
python -c 'import shelve
with shelve.open("kept") as shelf: shelf.update(a=[1], b=2); del shelf["b"]'
python -c 'import shelve; print(dict(shelve.open("kept", "r")))'
### a port that is taken cannot be bound
python -c 'import socket; server = socket.create_server(("", 0)); socket.socket().bind(server.getsockname())' 2>&1 | tail -1
### a cached function recurses deeply
python -c '
import functools, sys
sys.setrecursionlimit(10**6)
@functools.cache
def depth(n): return n and 1 + depth(n - 1)
print(depth(3000), depth.cache_info(), depth.cache_parameters(), depth.__name__)'
### threads wait for each other's SQLite transactions
python - <<'E'
import sqlite3, threading, time
def write():
    with sqlite3.connect("t.db", timeout=20) as db: db.execute("insert into t values(1)"); time.sleep(0.05)
db = sqlite3.connect("t.db"); db.execute("create table t(a)")
threads = [threading.Thread(target=write) for _ in range(2)]
for thread in threads: thread.start()
for thread in threads: thread.join()
print(db.execute("select count(*) from t").fetchone())
E
### a thread's signal goes to the main one
python -c '
import os, signal, threading, time
signal.signal(signal.SIGTERM, lambda *_: exit(print(threading.current_thread().name)))
threading.Thread(target=os.kill, args=[os.getpid(), signal.SIGTERM]).start(); time.sleep(20)'
### a module that is put back is read afresh
echo 'v = 1' > old; echo 'v = 2' > m.py; python -c 'import m; print(m.v)'
mv old m.py; python -c 'import m; print(m.v)'
### a cycle through a methodcaller is collected
python -c 'import gc, operator; Box = type("Box", (), {"__slots__": ["item"]}); box = Box(); caller = operator.methodcaller("f", box); box.item = caller; gc.collect(); del box; gc.collect(); del caller; print(gc.collect() > 0)'
### long expressions compile
python -c '
print(eval("+".join(["len(\"a\")"] * 500)))
exec("x = 149\nif x == 0: pass\n" + "".join(f"elif x == {n}: print({n})\n" for n in range(1, 150)))'
### a caller is hung up on when the port closes before it was accepted
python -c '
import functools, operator, socket, subprocess
server = socket.create_server(("127.0.0.1", 5011))
curl = subprocess.Popen(["curl", "-s", "-m", "30", "127.0.0.1:5011"], stderr=subprocess.DEVNULL)
# All in C, so that the call is heard of only after the close.
list(map(operator.call, [functools.partial(sum, range(3 * 10**7)), server.close]))
print("timed out" if curl.wait() == 28 else "hung up")'
