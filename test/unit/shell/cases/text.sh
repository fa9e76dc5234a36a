cat src/price.js dist/out.js src/price.js; cat -n dist/out.js src/price.js; cat -b README.md; cat nope src/price.js; echo $?; cat src; echo $?
cat -A src/util/text.ts 'data/two words.txt' README.md data/blob.bin; printf 'a\n\n\n\nb\n' | cat -s; echo mid | cat src/price.js - dist/out.js
head -3 app.log; head -n -3 app.log; head -c 10 app.log; head -c -180 app.log; head -n0 app.log; head -qn1 src/*.js; head --lines=1 app.log; head nope; echo $?; head app.log -n 1
tail -2 app.log; tail -n 1 src/*.js; tail -n +4 app.log; tail -c 6 app.log; tail -c +190 app.log; tail -1 dist/out.js; tail -n 0 app.log; tail -n 99 data/words.txt; printf '\n\n' | tail -1
wc README.md; wc -l src/*.js; wc -lw app.log; wc < app.log; cat app.log | wc; wc -m README.md; wc -L app.log; wc -c data/empty.txt; wc -l dist/out.js; wc -l nope app.log; echo 'a b' | wc -w
sort data/words.txt; sort -r data/words.txt; sort -u data/words.txt; sort -f data/words.txt; sort -fu data/words.txt; sort -o data/words.txt data/words.txt
printf '10\n9\n-1\nx\n1.5\n 3\n' | sort -n; printf '1K\n2M\n512\n3G\n1.5K\n' | sort -hr; printf 'v1.10\nv1.2\nv1.2.1\nv1.2-rc\n' | sort -V; printf '1e3\n5\n' | sort -g; printf 'Mar\njan\n' | sort -M
sort -t, -k3 -n data/sales.csv; sort -t, -k1,1 -k4,4gr data/sales.csv; sort -t, -k1,1 -u data/sales.csv; sort -t, -s -k1,1 data/sales.csv; sort -k3,3 -k2r app.log; sort -k1.9,1.10nr app.log; sort -t, -k3,3 -rn data/sales.csv
printf 'b  2\na 10\nc   1\n' > f; sort -k2 f; sort -k2b f; sort -nk2 f; sort -c f; echo $?; sort nope; echo $?
sort data/words.txt | uniq -c; sort data/words.txt | uniq -d; sort data/words.txt | uniq -u; printf 'a\nA\nb' | uniq -i; uniq -w10 -c app.log; printf '1 a\n2 a\n' | uniq -f1; sort data/words.txt | uniq -D
cut -d, -f2,4 data/sales.csv; cut -d, -f3- data/sales.csv; cut -c1-4,6 app.log; cut -d' ' -f-2 --output-delimiter=T app.log; cut -d, --complement -f1 data/sales.csv; cut -d= -sf2 .env; cut -d= -f2 .env; cut -f2 src/util/text.ts; cut app.log
echo Hello | tr a-z A-Z; echo Hello | tr '[:upper:]' '[:lower:]'; echo 'a  b   c' | tr -s ' ' '\n'; tr -d '\r' < 'data/two words.txt'; echo a1b2 | tr -cd '0-9\n'; echo abc | tr abc x; echo 'a-b_c' | tr '_-' '  '; tr -cs '[:alpha:]' '\n' < src/price.js; echo abc | tr 'a-z' 'n-za-m'; echo '[a]' | tr -d '[]'; echo 'a\b' | tr '\\' /
paste -sd, data/words.txt; paste src/price.js data/words.txt; seq 5 | paste - -; seq 4 | paste -sd ',;' -; paste -d: <(seq 2) <(seq 3)
nl README.md; nl -ba -w3 -s': ' -v5 src/price.js; nl -nrz src/price.js; tac data/words.txt; rev data/words.txt
comm <(printf 'a\nb\nc\n') <(printf 'b\nd\n'); comm -12 <(seq 3) <(seq 2 4); comm -23 <(seq 3) <(seq 2 4)
seq 3; seq 2 4; seq 10 -3 1; seq -w 8 10; seq -s, 3; seq 0 0.25 1; seq -f 'f%02g' 2; seq 0; seq -1 1
echo a | tee f g | tee -a f; echo b | tee no/f; echo $?
base64 README.md; base64 -w0 data/blob.bin; echo 'aGk=' | base64 --decode; base64 data/blob.bin | base64 -d > copy; echo '!!' | base64 -d; echo $?
md5sum README.md; sha1sum < README.md; echo -n a | sha256sum | cut -c1-8; sha512sum data/blob.bin; sha256sum src/*.js > sums; sha256sum -c sums; echo >> src/cart.js; sha256sum -c sums
xxd data/blob.bin; xxd -l 20 README.md; xxd -p README.md; echo 6869 | xxd -r -p; xxd -g1 -s 4 dist/out.js; od -c 'data/two words.txt' ; od -An -tx1 data/blob.bin; tail -c 5 app.log | od -c
echo '2+3*4' | bc; echo 'scale=2; 10/3' | bc; echo '1/3' | bc -l; echo '2^70' | bc; echo '1.5*1.5; 7%3; -1/2; 3>2' | bc; echo 'scale=3; x=2; sqrt(x)' | bc; seq 5 | paste -sd+ | bc
date -d @86400; date -u -d '2024-02-28 13:05:09' '+%F %T %a %b %j %s %y %e %-d %I%p %Z %z %V %A %B'; date -d '2024-01-31 +1 day' +%F; date -d 2024-03-01T10:00:00Z -Iseconds; date -d '2024-03-01 2 weeks ago' -I; date -R -d @0; date -d nonsense; echo $?
expr 1 + 2; expr 7 \* 3; expr length abc; expr 1 = 2; echo $?; expr abc : 'a\(.\)'
echo 'one two three four' | fold -w 8; echo 'one two three four' | fold -sw 8; expand -t2 src/util/text.ts; join <(printf 'a 1\nb 2\n') <(printf 'a x\nc y\n'); split -l 2 app.log part_
cp src/cart.js new.js; sed -i 's/sum + d/sum - d/;3d;$a // end' new.js; diff src/cart.js new.js; echo $?; diff -u src/cart.js new.js | tail -n +3; diff -U0 --label a --label b src/cart.js new.js; diff -q src/cart.js new.js
diff dist/out.js <(echo 'var total=1;'); diff -u /dev/null dist/out.js | tail -n +3; diff -s app.log app.log; diff nope app.log; echo $?; diff data/blob.bin app.log; echo a | diff - data/empty.txt
diff -w <(echo 'a b') <(echo 'ab '); echo $?; diff -b <(echo 'a b') <(echo 'a   b'); echo $?; diff -i <(echo a) <(echo A); echo $?; diff --strip-trailing-cr 'data/two words.txt' <(printf 'first\nsecond\n'); echo $?
cp -r src lib; echo x >> lib/util/text.ts; rm lib/cart.js; touch lib/new; diff -r src lib; diff -rq src lib; diff src lib; diff -ruN src lib | grep -v '^[-+][-+][-+]'
diff <(printf 'a\n}\n\nb\n}\n') <(printf 'a\n}\n\nc\n}\n\nb\n}\n'); diff <(seq 10) <(seq 10 | sed '2d;5s/$/x/;9a new'); diff <(printf 'a\na\nb\n') <(printf 'a\nb\nb\n')
cmp src/cart.js src/price.js; cmp app.log app.log; echo $?; head -c 5 app.log | cmp - app.log; echo $?; cmp nope app.log; echo $?
sed 's/sum + d/sum - d/' src/cart.js > new; diff -u src/cart.js new > p; rm new; patch --dry-run -p0 < p; patch src/cart.js p; grep -c 'sum - d' src/cart.js; patch -R -p0 -i p; rm p
sed 's/sum + d/sum - d/' src/cart.js | diff -u --label a/src/cart.js --label b/src/cart.js src/cart.js - > p; sed -i '1i // a\n// b' src/cart.js; patch -p1 < p
sed 's/sum + d/sum - d/' src/cart.js | diff -u --label a/src/cart.js --label b/src/cart.js src/cart.js - > p; sed -i 's/sum += /sum = sum + /' src/cart.js; patch -p1 --no-backup-if-mismatch < p
sed 's/sum + d/sum - d/' src/cart.js | diff -u --label a/src/cart.js --label b/src/cart.js src/cart.js - > p; sed -i 's/return sum/return 0/' src/cart.js; patch -p1 < p
#{
patch -p1 <<'EOF'
diff --git a/lib/new.js b/lib/new.js
new file mode 100755
--- /dev/null
+++ b/lib/new.js
@@ -0,0 +1,2 @@
+one
+two
\ No newline at end of file
diff --git a/dist/out.js b/dist/out.js
--- a/dist/out.js
+++ b/dist/out.js
@@ -1 +1 @@
-var total=1;
\ No newline at end of file
+var total=2;
--- a/.gitignore
+++ /dev/null
@@ -1,2 +0,0 @@
-dist
-*.log
EOF
#}
echo 'not a patch' | patch -p1; echo $?
jq . package.json; jq -r .version package.json; jq -c '.scripts | keys' package.json; jq -r '.dependencies | to_entries[] | "\(.key)@\(.value)"' package.json; cat package.json | jq .nope
jq -c '.[] | select(.age > 26) | {name, n: (.tags | length)}' data/users.json; jq 'map(.age // 0) | add / length' data/users.json; jq -r '.[] | [.id, .name] | @csv' data/users.json; jq -c 'sort_by(.name) | reverse | .[0]' data/users.json; jq -c '[.[].tags[]] | unique' data/users.json
jq --arg v 2.0.0 '.version = $v | .scripts.test = "node --test" | del(.dependencies)' package.json > t && mv t package.json
jq -n --argjson n 1 '{a: $n}'; echo '1 2' | jq -sc .; jq -e .nope package.json; echo $?; jq -S .dependencies package.json; jq --tab -r .dependencies package.json; jq empty package.json; echo $?; jq -r '.[2].name' < data/users.json
jq -c 'group_by(.tags | length) | map(length)' data/users.json; jq '.scripts | has("hello")' package.json; jq -c '.dependencies |= with_entries(.value |= ltrimstr("^")) | .dependencies' package.json; jq -r '.name | test("^sh"), ascii_upcase, split("h")[1]' package.json; echo '{' | jq . || echo bad
echo '["  a ","b\n\n",1,{"c":[2]}]' > j; jq -r '.[]' j; jq -j '.[]' j; V=1 jq -n 'env.V, $ENV.V'; jq -nc --slurpfile j j --rawfile r .gitignore '$j, $r'; jq -R . data/words.txt | jq -sc .; jq -nc '[inputs]' j j; jq '.a.b' j; echo $?; jq 'bad(' j; echo $?; jq . nope; echo $?
file 'data/two words.txt' data/empty.txt data/latin1.txt src dist/out.js; file -b data/words.txt; join -t, -a1 <(printf 'a,1\nb,2\n') <(printf 'a,x\na,y\nc,z\n'); split -b 100 -d app.log p
