sed -n 4,6p src/cart.js; sed -n '$p' app.log; sed -n '1p;3p' app.log; sed -n '2,+1p' app.log; sed -n '1~2p' data/words.txt; sed -n '4,2p' app.log; sed -n '$=' app.log; sed -n '4,$p' app.log
sed 2q app.log; sed '2Q' app.log; sed -n '/ERROR/{p;q}' app.log; sed '1q5' app.log; echo $?; sed '3!d' app.log
sed 's/a/X/' data/words.txt; sed 's/p/X/2' data/words.txt; sed 's/a/X/2g' data/words.txt; sed -n 's/b/X/Ip' data/words.txt
sed -i 's/sum + discount/sum - discount/' src/cart.js
sed -i 's|return sum + discount(sum, percent);|return sum - discount(sum, percent);|' src/cart.js
sed -i "s/console.log('sum', sum);/\/\/ &/" src/cart.js
sed -i '/console\.log/d; /^$/d' src/cart.js
sed -i -e 's/TAX/VAT/' -e '1i // header' src/price.js src/cart.js
sed -i.orig 's#\./price#../lib/price#' src/cart.js; sed --in-place=.b -n 1p src/price.js; sed -ie 1d app.log
sed -i '' 's/a/b/' README.md; echo $?
sed -i '5a\    // indented' src/cart.js; sed -i '1a   stripped' src/price.js; sed -i '$a last' app.log; sed -i '2i\\tTab' README.md
sed '/TAX/c\export const TAX = 21;' src/price.js; sed '2,4c gone' app.log; sed '$!c x' src/price.js; sed '1a one\ntwo' src/price.js
#{
sed -i '/^export function discount/i\
/**\
 * Rounds to a cent.\
 */' src/cart.js
sed -e '1a\' -e '  second' src/price.js
#}
#{
sed -n '/^export function total/,/^}/ {
  # a comment
  s/sum/acc/g
  /let/!p
}' src/cart.js
sed 's/ = /\
/' src/price.js
#}
sed -E 's/([0-9]+)-([0-9]+)-([0-9]+)/\3\/\2\/\1/' app.log; sed 's/\(.*\) \(INFO\|WARN\).*/\2 \1/' app.log
sed -r 's/^(\w)(\w*)/\u\1\U\2\E!/' data/words.txt; sed 's/.*/\L&/; s/\b./\u&/g' README.md
sed 's/^[ \t]*//; s/[[:space:]]*$//' src/util/text.ts; sed 's/\s\+/ /g' src/util/text.ts; sed 's/\t/  /' src/util/text.ts
echo 'a/b&c' | sed 's/[/]/\&/; s/c/\\/'; echo abc | sed 's/x*/-/g'; echo baaac | sed 's/a*/x/g'; echo 'a.b' | sed 's.\..X.'; echo 'a|b' | sed 's|a\|b|X|'; echo foobar | sed -E 's/foo|foobar/X/'
echo 'price $5' | sed 's/\$\([0-9]\)/$&$1\1/'; echo a | sed 's/a/x\ny/'; echo "a'b" | sed 's/\x27/"/'; echo 'f(x)' | sed -E 's/\((.)\)/[\1]/'
sed ':a;N;$!ba;s/\n/, /g' data/words.txt; sed -z 's/\n/;/g' data/words.txt; sed 'N;s/\n/ /' app.log; sed '$!N;/^\(.*\)\n\1$/!P;D' data/words.txt
sed -n '1!G;h;$p' data/words.txt; sed G src/price.js; sed -n 'n;p' data/words.txt; sed = src/price.js; sed -n '/ERROR/{x;p;x};h' app.log; sed '/^$/N;/^\n$/D' README.md
echo 1234567 | sed -E ':a;s/([0-9])([0-9]{3})($|,)/\1,\2\3/;ta'; sed 'y/abc/ABC/' data/words.txt; sed -n l 'data/two words.txt' README.md
sed '0,/apple/s//FIRST/' data/words.txt; sed '0,/pear/d' data/words.txt; sed '1,/pear/d' data/words.txt; sed -n '/apple/,/apple/p' data/words.txt; sed -n '\,/price,p' src/cart.js
sed -n '/## Usage/,/## Notes/{//!p}' README.md; sed '/for (/,+2d' src/cart.js; sed '/TODO/{n;s/total/sum/}' src/cart.js; sed -n '/todo/I=' README.md
sed '1r src/price.js' data/words.txt; sed -n '/ERROR/w errors.txt' app.log; echo new | sed '1r /dev/stdin' src/price.js
sed 's/1/2/' dist/out.js; sed p dist/out.js; sed '$a\' dist/out.js; sed '$a x' dist/out.js; sed -n p dist/out.js src/price.js; sed -s -n '$p' app.log src/price.js; sed -i '1i x' data/empty.txt
sed -i 's/tea/TEA/' data/latin1.txt data/blob.bin; printf '\xef\xbb\xbfa\n' | sed '1s/^\xEF\xBB\xBF//'; sed 's/first$/X/' 'data/two words.txt'; echo é | sed 's/./X/'
sed 's/a/b' README.md; echo $?; sed 's/a/b/c/' README.md; echo $?; sed k README.md; echo $?; sed 's/a/\1/' README.md; echo $?; sed p nope; echo $?; sed '{p' README.md; echo $?; sed -E 's/(/x/' README.md; echo $?
chmod +x src/price.js; sed -i 1d src/price.js; echo 's/a/A/' > s.sed; sed -f s.sed data/words.txt; sed '' src/price.js; sed -i 2q app.log
ln -s README.md a; ln -s README.md b; ln -s README.md c; sed -i 1d a; sed -i.bak 1,2d b; sed -i --follow-symlinks '$d' c; ls -F a b b.bak c
