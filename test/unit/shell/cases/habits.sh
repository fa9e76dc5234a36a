ls -la src | wc -l && cat package.json | head -5 && echo "---" && git log --oneline 2>/dev/null | head
find . -type f -not -path './node_modules/*' -not -path './.git/*' | sort | head -100 | xargs -d '\n' wc -l | sort -rn | head -5
find . -type f -name '*.*' | sed 's/.*\.//' | sort | uniq -c | sort -k1,1nr -k2
for f in $(find src -type f | sort); do echo "=== $f ==="; cat -n "$f" | sed -n '1,3p'; done
grep -rn "console\.\(log\|error\)" --include="*.js" src/ || echo "none"
grep -rn "from ['\"]\./" src; grep -rhoE "from ['\"][^'\"]+['\"]" src test | sort -u; grep -nE "^(export )?(async )?function\s+\w+" src/*.js
grep -n "total\b" -r . --include=\*.js -l | sort; grep -ri "todo" . -n --exclude-dir=.git --binary-files=without-match | sort
n=$(grep -n 'function discount' src/cart.js | cut -d: -f1); sed -n "$((n-1)),$((n+2))p" src/cart.js; sed -i "${n}s/amount/sum/" src/cart.js
{ head -n 3 src/cart.js; echo '// new'; tail -n +4 src/cart.js; } > tmp && mv tmp src/cart.js
sed -i 's/"version": "[^"]*"/"version": "2.0.0"/' package.json; sed -i '/"fail"/s/3/4/' package.json; sed -i -E 's/\b(TAX) = [0-9]+/\1 = 21/' src/price.js
sed -i 's/item.cents \* (item.count ?? 1)/item.cents * (item.count || 1)/' src/price.js; sed -i 's/\[\]/[1]/' test/cart.test.js; sed -i 's/{ price }/{ price, TAX }/' src/cart.js
sed -i -E 's/\{ price \}/{ cost }/; s/for \(const (\w+) of (\w+)\) \{/\2.forEach((\1) => {/' src/cart.js; sed -i 's@// TODO.*@@' src/cart.js; sed -i '/^\s*$/d' README.md
sed -i '/return sum/ s/+/-/' src/cart.js; sed -i '9{/console/d}' src/cart.js; sed -i '1,2 d' README.md; sed -i '$ d' app.log; sed -i '/TAX/a\\' src/price.js
sed -i "1i\\import { a } from 'a';\n" src/price.js; sed -i '/sum = 0/a\  if (!items.length) return 0;\n  // checked' src/cart.js; sed -i 's/^/> /;s/$/ </' .gitignore
sed -n '/function total/,/^}/{=;p}' src/cart.js | paste - -; sed -e '/./,$!d' -e :a -e '/^\n*$/{$d;N;ba' -e '}' README.md; sed -n '/A small/,+2{/^$/!p}' README.md
v=$(sed -n 's/.*"version": "\(.*\)".*/\1/p' package.json); IFS=. read -r a b c <<< "$v"; echo "$a.$b.$((c+1))"; echo "${v%.*}.$(( ${v##*.} + 1 ))"
awk 'NR>=4 && NR<=6 {printf "%4d  %s\n", NR, $0}' src/cart.js; awk 'length > 40 {print FILENAME":"FNR}' src/*.js; awk -v n=3 'NR==n{print "// x"}1' src/cart.js > t && mv t src/cart.js
awk -F, 'NR==1{for(i=1;i<=NF;i++)h[$i]=i;next}{print $h["item"], $h["price"]*2}' data/sales.csv; awk -F, 'NR>1{if(min==""||$4<min)min=$4}END{print min}' data/sales.csv; awk '{split($2,t,":");print t[1]*60+t[2]}' app.log
awk '{$NF="";sub(/ +$/,"")}1' app.log; awk 'NR%2' app.log; awk '{print $1 > "d.txt"}' app.log; awk '$0~p' p=ERROR app.log; awk 'BEGIN{printf "%5.1f%%\n", 2/3*100; printf "%s\n", 1e6; print 3/2 ""}'; echo 'a b' | awk '{print $2,$1;print -$1, !$3, $ 1}'
if [ "$(wc -l < app.log)" -gt 3 ] && grep -qE 'ERROR|WARN' app.log; then echo "found $(grep -c ERROR app.log)"; fi; test -f nope || { echo "missing" >&2; exit 1; }
out=$(ls nope 2>&1); rc=$?; echo "rc=$rc $out"; cat nope 2>&1; rm nope 2>&1; mkdir src 2>&1; cp nope x 2>&1; mv nope x 2>&1; grep a nope 2>&1; head nope 2>&1; sed p nope 2>&1; wc nope 2>&1; find nope 2>&1
cp src 2>&1 x; rm src 2>&1; rmdir src 2>&1; touch a/b 2>&1; cat src 2>&1; echo a 2>&1 > a/b; chmod +x nope 2>&1; diff nope app.log 2>&1; ./app.log 2>&1
mkdir -p a/{b,c} && touch a/b/{1..3}.txt && find a -name '*.txt' | wc -l && rm -r a/b/[12].txt && ls -R a
echo -e "line1\nline2" > f; echo "line3" >> f; printf '%s\n' 'a' 'b' >> f; tail -c1 f | xxd -p; [ -z "$(tail -c1 dist/out.js)" ] || echo >> dist/out.js
echo "scale=1; $(grep -c ERROR app.log) * 100 / $(wc -l < app.log)" | bc; printf '%.1f\n' "$(echo '2/3' | bc -l)"; echo "$(( 10 * 100 / 3 ))%"
tr -s '[:space:]' '\n' < README.md | tr -d '[:punct:]' | tr 'A-Z' 'a-z' | grep . | sort | uniq -c | sort -rn | head -3
tail -n +2 data/sales.csv | cut -d, -f1 | sort -u | while read r; do printf '%-6s %s\n' "$r" "$(grep -c "^$r," data/sales.csv)"; done
(head -1 data/sales.csv; tail -n +2 data/sales.csv | sort -t, -k3,3nr) | head -3; cat data/sales.csv | (read h; echo $h; sort | head -1)
diff <(sort data/words.txt) <(sort -u data/words.txt) > /dev/null || echo differ; diff -u <(jq -S . package.json) package.json | grep -c '^[-+] '
cd src; for f in *.js; do [[ -f ../test/${f%.js}.test.js ]] || echo "no test: $f"; done; cd - > /dev/null; ls -d -- */ | tr -d /
i=0; until [ $i -ge 2 ]; do i=`expr $i + 1`; done; echo $i; for i in $(seq 1 3); do echo -n "$i "; done; echo; s=a; s+=b; echo $s
export PATH="$PWD/bin:$PATH"; mkdir bin; printf '#!/bin/sh\necho "hi $*"\n' > bin/hi; chmod u+x bin/hi; hi a b; which hi; command -v hi
x=5; echo "$x"px '$x' "\"$x\"" "${x}0" "$((x>3))" "a'$x'b" $'it\'s' "tab	here" "!"; echo "$(echo "a  b")" "$(printf '%s' ")")" $(case a in a) echo c;; esac)
json='{"a": [1, 2]}'; echo "$json" | jq -c '.a | map(. * 2)'; jq -r '.scripts | to_entries[] | [.key, .value] | @tsv' package.json; jq '.dependencies + {"x": "1"} | length' package.json
ls -1 | sed 's/^/- /'; ls src/*.nope 2>/dev/null | wc -l; ls -t | head -0; ls data | grep -v '\.txt$'; ls -ld src | cut -c1-10; ls -lS data | awk 'NR==2{print $NF}'
cat <<< "a" > f 2>&1; exec 2>/dev/null; ls nope; echo ${PIPESTATUS[0]}; : "${A:=1}"; echo $A $_; set +e; set -o errexit; [[ $- == *e* ]] && echo on
wc -l src/*.js src/util/*.ts | tail -1; wc -c < README.md | tr -d ' '; cat src/*.js | grep -cv '^\s*$'; du -sk src | cut -f2; head -c 3 README.md | od -An -c
echo 'src/a.js:12:5' | { IFS=: read f l _; echo $f $l; }; echo a,b | cut -d, -f2,1; echo abc | cut -c2-; echo a.b.c | rev | cut -d. -f1 | rev; echo 'x y' | xargs -n1 -I% echo %%
find src -name '*.js' -print0 | xargs -0 grep -Hn 'TAX'; find src -type f -newer package.json -name nope; find . -maxdepth 1 -name '*.md' -o -maxdepth 1 -name '*.json' | sort; find ./src ./test -type f -iregex '.*\.JS' | wc -l
grep -B1 -A1 -e 'let sum' src/cart.js | cat -A | head -2; grep -c -E '^\s{4}\S' src/cart.js; grep -o '"[a-z]*":' package.json | tr -d '":' | xargs; grep -vn -e '^ ' -e '^$' -e '^}' src/cart.js | cut -c1-12
#{
cat > run.sh <<'EOF'
#!/usr/bin/env bash
set -euo pipefail
IFS=$'\n\t'
readonly DIR="$(cd "$(dirname "$0")" && pwd)"
usage() { echo "usage: ${0##*/} [-v] FILE..." >&2; exit 64; }
log() { printf '[%s] %s\n' "${1^^}" "${*:2}"; }
verbose=false files=()
while [[ $# -gt 0 ]]; do
  case "$1" in
    -v|--verbose) verbose=true; shift ;;
    --max=*) max="${1#*=}"; shift ;;
    -*) usage ;;
    *) files+=("$1"); shift ;;
  esac
done
(( ${#files[@]} )) || usage
declare -i total=0
for f in "${files[@]}"; do
  local_n=$(wc -l < "$f")
  total+=local_n
  if $verbose && (( local_n > ${max:-0} )); then log info "$f" "$local_n"; fi
done
log done "$total"
EOF
chmod +x run.sh && ./run.sh -v --max=3 src/*.js; ./run.sh; echo $?
#}
#{
tee -a README.md > /dev/null <<EOF

\`\`\`js
const v = "$(jq -r .version package.json)"; // \${kept}
\`\`\`
EOF
while IFS='|' read -r a b; do echo "$b-$a"; done <<EOF | sort
2|y
1|x
EOF
read -r -d '' text <<'EOF' || true
  two
lines
EOF
echo "$text"
#}
echo "${HOME:+set}" "${#}" "${1:-none}" "${@:-empty}" "${PWD##*/}" > /dev/null; a=(x y z); echo "${a[@]: -2}" "${a[*]:1}" "${#a}" "${a[@]/y}"; a=("${a[@]:1}"); echo $a; [[ " ${a[*]} " =~ " z " ]] && echo in; [[ " ${a[*]} " == *" y "* ]] && echo in
s='a.b.c'; echo "${s//./ }" "${s%%.*}" "${s#*.}" "${s//[^a-b]/_}" "${s:(-1)}" "${s/%c/d}"; n=$'a\nb'; echo "${n//$'\n'/,}" "${n%%$'\n'*}"; q='say "hi"'; echo "${q//\"/\\\"}" "${q//\"}"; w='a\b'; echo "${w//\\//}"
for ((i=0;i<3;i++)); do printf '%d%s' $i "$([ $i -lt 2 ] && echo , || echo)"; done; echo; echo $((i%2?1:0)) $(( (i+1)*2 )) $((i>1 && i<5)) $((-i)) $(( 1 > 2 )); c=0; c=$((c+1)); let "c += 2"; ((c*=2, c-=1)); echo $c
f() { local a b=2; local -a arr=(1 2); local -i n=1+1; a=$1; echo "$a $b ${arr[1]} $n"; return; }; f x; g() ( cd src; ls | head -1 ); g; h() { cat; }; echo p | h; h < dist/out.js; h <<< s
true & false & wait; echo $?; { sleep 0.02; echo bg; } > f & wait $!; cat f; (sleep 0.02; echo sub) | cat; x=$( (echo a; echo b >&2) 2>&1 ); echo $x
echo a > f; echo b 1>> f 2> e; { echo c; echo d >&2; } 3>&1 1>&2 2>&3 | cat; cat f > /dev/null 2>&1 && echo ok; > g echo first; cat 0< g; echo x >& h; ls nope 2>&- ; echo $?
grep -E "^\s*(let|const)\s" src/cart.js; grep -E 'sum (\+|-)=?' src/cart.js; grep -E '[()]' src/price.js; grep -E 'a{,2}X|[[:upper:]]{3}' src/price.js; grep '??' src/price.js; grep -F -e '* (' src/price.js; grep '\$' src/price.js; grep '^*' src/price.js; grep -E '()' dist/out.js; grep -E '(^|\s)TAX($|\s)' src/price.js; grep "[a-z]*\.[a-z]*(" src/cart.js; grep '[\t]' dist/out.js; grep -E '[^\s]+=1' dist/out.js
echo 'foo(1) foo(2)' | sed -E 's/foo\(([^)]*)\)/bar[\1]/g'; echo 'a  b' | sed 's/ \+/_/'; echo 'a{2}' | sed 's/{2}/x/'; echo aaa | sed 's/a\{2\}/x/'; echo 'a]b' | sed 's/[]]/-/'; echo 'a[0]' | sed 's/\[0\]/.x/'; echo 'x' | sed 's/x/a\&b/'; echo '<b>x</b>' | sed 's/<[^>]*>//g'; echo a-b | sed -E 's/-(.)/\U\1/'; echo 'a b' | sed -E 's/(x)?a/[\1]/'; echo ab | sed -E 's/^|$/"/g'; echo 'a$' | sed 's/a$$/x/;s/\$/d/'; echo '.*?' | sed -E 's/\..*?/x/'
echo 'a/b' | sed 's/[^/]*$//'; echo 'a,b' | sed 's,\,,;,'; echo a | sed -n '/a/{s/a/b/;s/b/c/p}'; echo a | sed 's/a/\//'; printf 'a\nb\n' | sed -n 'H;${x;s/\n/,/g;s/^,//;p}'; printf 'a\nb\nc\n' | sed '2{h;d};3G'; printf 'a\nb\n' | sed '1!b;s/a/x/'; printf 'a\nb\n' | sed '/a/{N;s/\n//}'; echo a | sed 's/a/\d065\t\\n/'
printf 'B\na\n_c\n10\n9\n' | sort; printf 'a 2\nb 1\n' | sort -k2 -n -r; printf 'x:2\ny:10\n' | sort -t: -k2,2nr | head -n1; printf '1.10\n1.9\n' | sort -t. -k1,1n -k2,2n; printf 'b\na' | sort | uniq; printf 'a\n' | head -n 5 | tail -n 5; printf '' | sort | wc -l; printf 'a\n\n' | uniq -c
printf '%s\t%s\n' a b | cut -f2; printf '%5.2f|%-6d|%06.2f|%x|%10s|\n' 1 2 3 255 é; printf '%s' ; printf '%d%%\n' 5; printf "%'d\n" 1000; printf 'a\0b' | wc -c; echo -n '' | wc -c; echo 'a\nb'; echo -e 'a\\nb'; sh -c 'printf "%s\n" "$@"' _ a 'b c'
mkdir d; cp -r src/ d/; cp -R src d/copy; mv d/src/ d/moved/; cp src/*.js d; cp -f app.log d/; mv -f d/app.log d/x.log; rm -rf d/copy/*; cp -p .env d; ln -s ../README.md d/r; cat d/r | head -1; rm -r -- d/moved/util/
find src -type f -name '*.js' -exec grep -l TAX {} \; -exec echo found {} \; ; find src -mindepth 1 -maxdepth 1 -type d -exec basename {} \; ; find . -path '*/util/*'; find . -type f -name '[A-Z]*'; find data -size -10c -type f | sort; find . ! -type d ! -name '*.*'; find "$PWD/dist"
test -e /dev/null && echo dev; [ -d /tmp ] && echo tmp; [ "a" \< "b" ] && echo lt; [ 1 -eq 01 ] && echo eq; [[ 010 -eq 8 ]] && echo oct; [[ "" == "" && -n x ]] && echo e; [[ a == [ab] ]] && echo cl; [[ $(echo x) != y ]] && echo ne; [[ a/b == */* ]] && echo sl; [ -z "" -a -n x ] && echo and; [ ! -f a -o -f b ] && echo or; [[ -d src/ && ! -f src/ ]] && echo d
echo 'a b' | awk '{print $1 $2, $1 "-" $2, $1 - 1, length $1}'; echo '3 10' | awk '{print ($1<$2), $1<"10", $1 % 2, $2/4, $3+0}'; echo 'a,"b c"' | awk -F, '{gsub(/"/,"");print $2}'; echo abc | awk '{n=split($0,c,"");print n,c[2]}'; echo 'a.b' | awk '{gsub(/\./,"\\.");print}'; echo x | awk '{printf "%s|%5s|%-5s|\n",$1,$1,$1}END{if(NR)print "some";else print "none"}'; echo 'a:b' | awk -F: -v OFS=- '{$1=$1;print;print $1,$2}'; echo ' a ' | awk '{$1=$1};1'
xargs -a data/words.txt -n 4; printf 'a\0b\0' | xargs -0 -I{} sh -c 'echo "<$1>"' _ {}; ls src/*.js | xargs -n1 basename; echo src/*.js | xargs cat | wc -l; seq 3 | xargs -I N echo N.txt | xargs touch; echo 1 | xargs -t echo 2>&1
