grep total src/cart.js; grep -n total src/*.js test/*; grep -h TAX src/*.js; grep -H TAX src/price.js
grep -rn total . | sort
grep -rn total | sort
grep -rn total src/ test// | sort
grep -r TAX src/price.js
grep -rIl tea . | sort; grep -rL export src test | sort
grep -rn --include='*.js' --exclude='*.test.js' --exclude-dir={dist,node_modules} total . | sort
grep -rn --include=*.{js,ts} 'export function' . | sort
grep -rc export src | sort
grep -rnE 'TODO|FIXME' . | sort; grep -rn 'TODO\|FIXME' src | sort; grep 'TODO|FIXME' README.md
grep -e TODO -e '^##' README.md; grep -- -01-06 app.log
grep -A1 -B1 -n sum src/cart.js
grep -C1 -n export src/cart.js src/price.js; grep -2 console src/cart.js
grep -A0 -n export src/cart.js; grep -m1 -A2 sum src/cart.js; grep -m2 -c sum src/cart.js
grep -ic tea data/sales.csv; grep -vc tea data/sales.csv; grep -x apple data/words.txt; grep -w sum src/cart.js | wc -l; grep -c '' data/words.txt; grep -c '^$' README.md
grep -F 'price(item)' src/cart.js; grep 'price(item)' src/cart.js; grep -E 'price\(item\)' src/cart.js; fgrep -c . src/price.js; egrep -c 'a+' README.md
grep -o 'id=[0-9]*' app.log; grep -oE '[0-9]{2}:[0-9]{2}' app.log; grep -on '[0-9]\{4\}' app.log; grep -ob tea data/sales.csv
grep -oP 'id=\K\d+' app.log; grep -oP '(?<=ms=)\d+' app.log; grep -oP '"version":\s*"\K[^"]+' package.json; grep -P '\t' src/util/text.ts; grep -oP '(?i)todo.*?:' README.md
grep -nP '[^\x00-\x7F]' README.md; grep -oP 'function \w+(?=\()' src/cart.js; grep -P '{$' src/cart.js; grep -oP "from '[\w-./]+'" src/cart.js | wc -l > /dev/null
grep -Pzo '(?s)export function discount.*?\n}' src/cart.js | tr '\0' '\n'
grep '\<sum\>' src/cart.js; grep '\bitem\b' src/cart.js; grep -E '^\s+return' src/cart.js; grep '[[:space:]]$' src/util/text.ts; grep -E '\w+\.\w+\(' src/cart.js
echo 'ab abc' | grep -oE 'a|ab|abc'; echo aa | grep -E '(a)\1'; echo 'a*b' | grep -o '*b'; echo 'a+b?' | grep -o 'a+b?'; echo 'a{1' | grep -E 'a{1'; echo 'a]b\' | grep -o '[]\]'; echo 'a^b$c' | grep 'a^b$c'
grep -E 'import \{.*\}' src/cart.js; grep 'import {.*}' src/cart.js; grep -E 'import { price }' src/cart.js; echo d1 | grep -o '\d'
grep '[' README.md; echo $?; grep -E '(a' README.md; echo $?; grep 'price\(' src/cart.js; echo $?
grep x nope; echo $?; grep -s x nope; echo $?; grep x src; echo $?; grep -q Shop nope README.md; echo $?; grep; echo $?
grep tea data/blob.bin; echo $?; grep -c tea data/blob.bin; grep -a tea data/blob.bin | wc -c; grep -I tea data/blob.bin; echo $?
grep -i CAFÉ README.md; grep -o 'na.ve' README.md; grep -c $'\r$' 'data/two words.txt'; grep -c 't.$' 'data/two words.txt'
printf 'apple\npear\n' > p; grep -vxFf p data/words.txt; grep -f /dev/null README.md; echo $?
grep -rlZ total src test | sort -z | xargs -0 wc -l
grep --color=never -n --line-buffered total dist/out.js; cat README.md | grep -H Shop; grep -l Shop - < README.md
find . -type f | sort
find | sort | head -5; find src/ -type d | sort; find src test -name '*.js' | sort; find src/cart.js
find . -maxdepth 1 -type d | sort; find . -mindepth 2 -maxdepth 2 -name '*.js' | sort; find . -iname 'readme*'; find . -name '.*' | sort
find . -type f -not -path '*/dist/*' ! -name '*.txt' -a \( -name '*.js' -or -name '*.ts' \) | sort
find . -name '*.js' -o -name '*.ts' -print | sort
find . \( -name dist -o -name data \) -prune -o -type f -print | sort
find . -empty; find . -type f -size +200c | sort; find . -type f -size -1k; find . -size 0; find src -type f -size 1k | sort
find . -regex '.*\.\(ts\|csv\)' | sort; find . -regextype posix-extended -regex '.*/[a-z]{4}\.(js|ts)' | sort; find . -regex '.+\.md'
find src -type f -printf '%f %s %h %P %y %d %m\n' | sort; find src -name '*.js' -printf '%-20p|\n' | sort
find src -name '*.js' -exec wc -l {} \; | sort; find src -name '*.ts' -exec cp {} {}.bak \; ; find src -type f -exec grep -q TODO {} \; -print
find src -name '*.js' -exec sed -i 's/price/cost/g' {} +
find src -name '*.js' -exec sh -c 'mv "$1" "${1%.js}.mjs"' _ {} \;
find src -name '*.ts' -execdir pwd \; -execdir echo {} \;
find . -name '*.txt' -delete; mkdir -p a/b; find . -type d -empty -delete; find dist -delete
find . -name dist -type d -prune -exec rm -rf {} +; find test -depth; find . -name cart.js -print -quit
touch -d '3 days ago' app.log; find . -type f -mtime +1; find . -maxdepth 1 -type f -mmin -5 | sort; find src -type f -newer app.log | wc -l; find . -type f ! -newermt '1 day ago'
chmod +x src/cart.js; ln -s src link; find . -type f -executable; find . -type f -perm -u+x; find . -perm 755 -type f; find . -type l; find -L link -name '*.ts'; find link/ -name '*.ts'
find nope src/util; echo $?; find . -name; echo $?; find . -name a b; echo $?; find . -exec ls; echo $?
echo a b c | xargs; echo a b c | xargs -n 2 echo x; printf 'a b\nc\n' | xargs -I{} echo '<{}>' {}; printf 'a b\nc\n' | xargs -L1 echo; echo '"a b" c\ d' | xargs -n1
printf '' | xargs echo empty; printf '' | xargs -r echo empty; printf 'a,b' | xargs -d, -n1; printf 'a b\n' | xargs -d '\n' printf '[%s]'; echo '  trim  ' | xargs
echo nope | xargs ls; echo $?; echo a | xargs nosuch; echo $?; echo "it's" | xargs; echo $?; seq 4 | xargs -P2 -n1 echo | sort
grep -rl total src test | xargs sed -i 's/\btotal\b/sumUp/g'
