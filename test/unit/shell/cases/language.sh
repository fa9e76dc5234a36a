# Quoting and expansion
echo "a  b" 'c  $d' e\ f "g\"h" 'i'\''j' "\$k \\ \n"
echo $'a\tb\n\x41\u00e9 \xc3\xa9' $"plain"
x='a  b'; echo $x "$x" ${x}c "${x}"c; printf '[%s]' $x "$x" "" $none "$none"; echo
x=hello; echo ${x:1} ${x:1:2} ${x: -2} ${x:1:-1} ${x:(-3):2} ${x:9}. ${#x} ${x:0:0}.
f=a/b/c.tar.gz; echo ${f#*/} ${f##*/} ${f%.*} ${f%%.*} ${f%/*} "${f%.gz}.bz2" ${f#"a/"}
x=aXbXc; echo ${x/X/-} ${x//X/-} ${x/#a/_} ${x/%c/_} ${x//X} ${x//[a-b]/<&>} 2>&1
x=aXbXc; echo "${x/X/-} ${x//X/} ${x//[a-b]/<&>} ${x//X/\&} ${x/X*/} ${x//?/.}"
p=/a/b/c; echo "${p//\//_}" "${p/\/a/~x}" "${p//"/"/-}"
x='hello World'; echo ${x^} ${x^^} ${x,,} "${x@Q}" "${x@U}"
e=; echo "${e:-d} ${e-d} ${u:-d} ${u+s} ${e+s} ${e:+s}" ${u:=set} $u
echo ${u:-"a  b"} "${u:-a  b}" ${u:-$(echo sub)} "${u:-${v:-deep}}"
echo ${u:?is required}; echo after
(echo ${u:?}) 2>/dev/null; echo $?
set -u; echo $nope; echo after
set -u; a=(); echo "${a[@]}" "$@" "${nope:-ok}"
name=x; x=1; echo ${!name}; ab1=1 ab2=2; echo ${!ab*}
set -- a 'b c' ''; echo $#; printf '[%s]' "$@" $@ "$*" $* "x$@y"; echo "${@:2}" "${@: -1}" "${#@}" "${!#}"
set --; printf '[%s]' "$@" "$*" "a$@"; echo
set -- 1 2 3 4 5 6 7 8 9 ten; echo ${10} $10; shift 2; echo $1; shift 20; echo $?
IFS=:; x=a::b:; printf '[%s]' $x; set -- 1 2; echo "$*"
IFS=', '; x=' a , b,,c '; printf '[%s]' $x
IFS=$'\n'; for f in $(ls data); do echo "<$f>"; done
x="  trim me  "; x="${x#"${x%%[![:space:]]*}"}"; x="${x%"${x##*[![:space:]]}"}"; echo "[$x]"
echo {a,b}{1,2} x{,y} {1..5} {05..10..2} {c..a} {3..-1} {a} {} a{b,{c,d}e}f "{a,b}" {"a b",c}
mkdir -p out/{a,b}/{x,y} && find out | sort
cp README.md{,.bak}; ls README*
n=3; echo {1..$n}
echo ~ ~/x "~" a~
echo `echo back` "`echo "in quotes"`" $(echo $(echo nested)) "$(printf 'a\n\n')|"
x=$(false); echo $?; x=$(exit 3) y=1; echo $?; local z 2>/dev/null; echo $?
echo "$(<src/price.js)"
x=é€; echo ${#x} ${x:1}
echo a#b #comment
echo $ "$" a$ '\' "a\b"
# Globs
echo * .e* */ src/* src/*.{js,ts} */*.js
echo nothing*.x 'src/*' src/\* src/[cp]*.js src/[!c]*.js src/?art.js data/[[:lower:]]l*
shopt -s nullglob; a=(none*); echo ${#a[@]}
shopt -s globstar; echo **/*.js; echo src/**/; echo **/*.ts
shopt -s dotglob; echo *
echo src/**/*.ts ./src/../*.md
p='src/*.js'; echo $p "$p"; set -f; echo $p
for f in data/*.txt; do echo "$f: $(wc -l < "$f")"; done
#{
shopt -s extglob
echo src/!(cart).js data/@(words|empty).txt; x=aaab; echo ${x##+(a)}
#}
# Arithmetic
echo $((1+2*3)) $((7/2)) $((-7%3)) $((2**10)) $((1<<4|1)) $((0x1f+010+2#101)) $((5>3?10:20)) $((!0)) $((~5)) $((5--3)) $((-2**2))
i=1; ((i++)); ((i+=5)); let i*=2 j=i-1; echo $i $j $((i++ + ++j)) $i $j $[i+1]
x=5; y=x; echo $((y*2)) $(($x$x)) $((x==5&&z==0)) $((u)) $(( $(echo 4) * ${x} ))
((0)); echo $?; ((1)); echo $?; i=0; ((i++)); echo $?
echo $((9223372036854775807+1)) $((10#08))
echo $((1/0)); echo same line
echo $((1.5+1))
echo $((08))
for ((i=0, j=9; i<3; i++, j--)); do echo $i $j; done
n=2; for ((i=$n; i<${#n}+3; i+=1)); do echo $i; done; for ((;;)); do break; done
declare -i n=2+3; n+=4; echo $n; declare -u u=abc; declare -l l=ABC; echo $u $l
# Arrays
a=(one "two three" four); echo ${#a[@]} "${a[1]}" ${a[-1]} $a ${#a[1]} "${a[@]:1:1}" ${!a[@]}; printf '[%s]' "${a[@]}" "${a[*]}" ${a[@]}
a=(); a+=(x); a+=(y z); a[7]=w; unset 'a[1]'; echo "${!a[@]}" "${a[@]}"; declare -p a
a=(a.js b.js); echo "${a[@]%.js}" "${a[@]/#/src/}" "${a[@]^^}"; (IFS=,; echo "${a[*]}")
declare -A m=([x]=1 ["y z"]=2); m[w]=3; m[x]+=0; for k in "${!m[@]}"; do echo "$k=${m[$k]}"; done; echo ${#m[@]}; declare -p m
declare -A c; while read -r w; do [ -n "$w" ] && ((c[$w]++)); done < data/words.txt; for k in "${!c[@]}"; do echo $k ${c[$k]}; done
declare -A m=([a]=1); [[ -v m[a] ]] && echo has; [[ ${m[b]+x} ]] || echo lacks; unset 'm[a]'; echo ${#m[@]}
files=(src/*.js); for i in "${!files[@]}"; do echo "$((i+1)) ${files[i]} ${files[$i+0]}"; done
mapfile -t lines < data/words.txt; echo ${#lines[@]} ${lines[2]}; readarray -t f < <(find src -name '*.js' | sort); echo "${f[@]}"
mapfile -d '' f < <(printf 'a b\0c\0'); printf '[%s]' "${f[@]}"
IFS=, read -ra parts <<< 'a,b,,c'; declare -p parts
f() { local -n r=$1; r+=(new); }; a=(old); f a; echo "${a[@]}"
a=(1 2); f() { local a=("${a[@]}" 3); echo "${a[@]}"; }; f; echo "${a[@]}"
# Control
if false; then echo a; elif true; then echo b; else echo c; fi; if false; then :; fi; echo $?
for x in a.js b.ts c; do case $x in *.js|*.jsx) echo js;; *.ts) echo ts;& zz) echo fell;; *) echo other;; esac; done
case 'a*' in 'a*') echo quoted;;& a?) echo also;; esac; case x in [!a-w]) echo class;; esac
i=0; while ((i<5)); do ((i++)); ((i==2)) && continue; ((i==4)) && break; echo $i; done; until ((i==0)); do ((i--)); done; echo $i
for i in 1 2; do for j in 1 2; do [ $j = 2 ] && continue 2; [ $i = 2 ] && break 2; echo $i$j; done; done
set -- a b; for x; do echo $x; done
true && echo a || echo b; false && echo c || echo d; ! true; echo $?; ! false | false; echo $?
f() { echo "$FUNCNAME $# $1"; return 4; }; f a b; echo $?; function g { local v=in; h; }; h() { echo $v; }; v=out; g; h
fact() { if (($1<=1)); then echo 1; else echo $(($1*$(fact $(($1-1))))); fi; }; fact 10
f() { echo out; } > f.txt; f; type -t f cd if ls; unset -f f; f
x=1; (x=2; cd src; exit 5); echo $? $x; pwd; { x=3; }; echo $x
echo a | read v; echo "[$v]"; echo b | { read v; echo "[$v]"; }
false | true | (exit 3); echo "${PIPESTATUS[@]}"; false | true; echo ${PIPESTATUS[0]}
set -e; false || true; if false; then :; fi; ! true; false && true; echo alive; (false; echo no); echo dead
set -e; f() { false; echo inside; }; f || echo caught; x=$(false; echo sub); echo $x; f; echo dead
set -euo pipefail; grep nothing README.md | sort; echo dead
set -e; { false && true; }; echo alive; x=$(exit 2); echo dead
trap 'echo bye $?' EXIT; echo hi; exit 3
trap 'echo failed $? at $LINENO' ERR; false; true; (trap 'echo sub' EXIT; :)
t=$(mktemp -d); trap 'rm -rf "$t"' EXIT INT TERM; touch "$t/a"; ls "$t"
eval 'x=1; echo $x'; c='echo "a  b"'; eval "$c"; $c
set -a; . ./.env; set +a; bash -c 'echo $PORT $NAME'
printf 'x=$1\nreturn 3\necho no\n' > lib.sh; source lib.sh arg; echo $? $x
export $(grep -v '^#' .env | head -1 | xargs); printenv PORT
A=1; export B=2; C=3 bash -c 'echo "$A|$B|$C"'; echo "$C"; A=5 eval 'echo $A'; echo $A; env -i D=4 env; export -n B; printenv B
A=1 B=$A printenv B; f() { echo $V; }; V=t f; echo "[$V]"
readonly r=1; r=2; echo unreachable
f() { echo "exported $1"; }; export -f f; echo a b | xargs -n1 bash -c 'f "$0"'
set -- -ab -c val -dX rest; while getopts abc:d: o; do echo $o $OPTARG; done; shift $((OPTIND-1)); echo $@
set -- -z -c; while getopts :c: o; do echo $o $OPTARG; done
bash -c 'echo $0 $1 $#' name one two; sh -ec 'false; echo no'; echo $?; echo 'echo from stdin $1' | bash -s arg; bash -lc 'echo login'
printf '#!/usr/bin/env bash\ncd "$(dirname "${BASH_SOURCE[0]}")"; pwd; echo $0\n' > src/s.sh; bash src/s.sh; src/s.sh; echo $?; chmod +x src/s.sh; PATH=$PWD/src:$PATH s.sh
echo 'if true; then' > bad.sh; bash -n bad.sh; echo $?; bash missing.sh; echo $?; ./missing; echo $?; ./src; echo $?
nosuchcommand 2>&1; echo $?; cd nowhere 2>&1; cat < nowhere; echo $?
cd src && cd util && cd - && cd .. && echo $PWD $OLDPWD; pushd data >/dev/null; pwd; popd > /dev/null; pwd
command -v cd; command -v nosuch || echo no; type cd; ls() { echo mine; }; ls; command ls dist; builtin echo b
exec echo replaced; echo no
{ set -x; echo "a b" c; x=1; } 2>&1
echo (
# Tests
[ -f README.md ] && [ -d src ] && [ ! -e nope ] && [ -s README.md ] && [ ! -s data/empty.txt ] && [ -x src ] && [ ! -x README.md ] && echo ok
[ a = a -a 1 -lt 2 ]; echo $?; [ a = b -o \( 1 -ge 1 \) ]; echo $?; [ ]; echo $?; [ -n ]; echo $?; [ "" ]; echo $?; [ ! ]; echo $?; test ! a = b; echo $?
[ a -lt 2 ]; echo $?; [ $none = a ]; echo $?; [ a b c d ]; echo $?; [ -z "$none" ]; echo $?; [ -f "" ]; echo $?; [ -n = -n ]; echo $?
x=abc; [[ $x == a* && $x != *d ]] && echo 1; [[ $x == "a*" ]] || echo 2; [[ a < b ]] && echo 3; [[ -z $u || x ]] && echo 4; [[ ! ( 2 -gt 1+2 ) ]] && echo 5; [[ $x ]] && echo 6
re='^([a-z]+)-([0-9]{2,})$'; [[ abc-123 =~ $re ]] && echo "${BASH_REMATCH[@]}"; [[ a.c =~ "a.c" && ! abc =~ "a.c" ]] && echo literal; [[ 'a b' =~ ^a\ b$ && 1.2 =~ ^[[:digit:]]+\.[0-9]$ ]] && echo more
ln -s README.md l; [ -L l ] && [ l -ef README.md ] && echo link; touch -d '2020-01-01' old; [ README.md -nt old ] && echo newer; [ -t 1 ] || echo piped
# Redirection
echo a > f; echo b >> f; cat < f; echo c >| f; > g; : > README.md
{ echo out; echo err >&2; } 2>&1 > f | tr a-z A-Z; ls nope &> g; ls nope &>> g; ls nope |& wc -l
exec 3> f; echo three >&3; exec 3>&-; echo x >&3; echo $?; exec 4< data/words.txt; read -u 4 a; read b <&4; echo $a $b
exec > all.txt 2>&1; echo one; ls nope
echo x > /dev/stderr; echo y > /dev/stdout | cat; echo z | cat /dev/stdin; cat /dev/null; head -c 3 /dev/zero | od -c
echo a > no/such/file; echo $?; echo a > src; echo $?; f='a b'; echo a > $f; echo $?
set -C; echo a > README.md; echo $?
sort data/words.txt > data/words.txt
cat <<< "here $((1+1))"; read a b <<< 'x y z'; echo "$b"; wc -c <<< ''
while read -r line; do echo "> $line"; done < <(head -2 data/words.txt); echo hi | tee >(tr a-z A-Z > up.txt) > /dev/null; sleep 0.1
{ read -r header; head -1; } < data/sales.csv; (read a; cat) < src/price.js
printf 'a\\tb \\\nc\n  d  e  f  \nlast' | { read x; echo "$x"; read y z; echo "[$y][$z]"; read w; echo $? $w; }
printf 'a\nb' | while IFS= read -r l || [ -n "$l" ]; do echo "[$l]"; done
echo 'k=v=w' | { IFS== read k v; echo "$k|$v"; }; echo abc | { read -n 2 x; read; echo $x $REPLY; }; echo 'a:b:' | { IFS=: read x y; echo "$y"; }
find data -name '*.txt' -print0 | sort -z | while IFS= read -r -d '' f; do echo "$f"; done
cat data/blob.bin | cat > copy.bin; cmp copy.bin data/blob.bin; x=$(cat data/latin1.txt); echo "$x" > copy.txt; printf '\xff\376\0' > raw
#{
x=1
cat <<EOF > out.txt
$x $(echo sub) \$x \\ \n "q" 'r' `echo tick` ${u:-d} $((x+1))
joined \
line
EOF
cat <<-EOF | tr a-z A-Z
	tabs $x
		gone
	EOF
#}
#{
cat > a.js << 'EOF' && cat >> a.js <<"END"
const s = `${a} \n \\ $1`;
EOF
// it's $done
END
cat <<EOF
EOF
#}
#{
msg=$(cat <<'EOF'
It's (fine): "really"

$second
EOF
)
echo "$msg"
echo "$(cat <<EOF
a ) b
EOF
)"
#}
#{
echo one \
  two |
  tr a-z A-Z &&
  echo "multi
line"
nosuch 2>&1
echo $((1/0))
echo next line
#}
# Jobs
sleep 0.05 && echo late & echo early; wait; echo done
(exit 3) & wait $!; echo $?; sleep 5 & kill $!; wait $!; echo $?; sleep 5 & p=$!; kill -0 $p && kill -9 %1; wait $p; echo $?
for i in 1 2 3; do (echo $i > f$i) & done; wait; cat f?
timeout 0.05 sleep 5; echo $?; timeout 5 true; echo $?; timeout 0.05 bash -c 'while :; do :; done'; echo $?
yes | head -2; echo "${PIPESTATUS[@]}"; while true; do echo y; done | head -1; seq 1 100000000 | head -1
tr -dc a-z < /dev/urandom | head -c 8 | wc -c
time echo timed
# echo and printf
echo -n a; echo -e 'b\tc\n\0101\x42\\'; echo -E 'd\n'; echo -en 'e\cf'; echo -- -n; echo -x; echo '-n x'; echo -e '\033[1m'
printf '%s-%s\n' a b c; printf '%d %i %5d|%-5d|%05d %+d %x %X %#o %c %%\n' 1 -2 3 4 5 6 255 255 8 xyz; printf '%s\n'; printf 'no newline'
printf '%.2f %8.3f %e %g %g %g %.0f %.0f %.1f\n' 3.14159 2 12345.678 0.0001 1e10 100 2.5 3.5 0.25
printf '%5s|%-5s|%.2s|%*s|%-*s|\n' a b cdef 3 d 3 e; printf '%b|%q|%q|%d\n' 'a\tb' 'a b$c' '' "'A"; printf '=%.0s' {1..10}
printf -v v '%03d' 7; echo $v; printf -- '-x\n'; printf '%d\n' abc; echo $?; printf '%(%Y-%m)T\n' 86400; printf '\101\n\"\z'
printf '--- x ---\n'; echo $?
echo (a)
#{
cat <<EOF
$(for ((i=0; i<2; i++)); do echo $i; done)
EOF
#}
