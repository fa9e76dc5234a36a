ls -a; ls -1 src data; ls src/cart.js test; ls -d */; ls -R src; ls -F; ls -p src; ls -r src; ls -S data; ls -m src; ls --group-directories-first; ls -I '*.js' src
ls nope src; echo $?; ls ''; echo $?; ls -d . src/; ls -R test dist; ls -A --color=auto
ls -l src/*.js | awk '{print $1, $5, $9}'; ls -la src | awk 'NR>1{print $1, $9}'; ls -lh data | head -1; ln -s src l; ls -l l | awk '{print $1, $9, $10, $11}'; ls l
touch -d 2020-01-01 src/cart.js; touch -t 202101010000 src/price.js; ls -t src; ls -tr src/*.js; stat -c '%y %Y' src/cart.js; date -r src/price.js +%F
stat -c '%n %s %a %A %F' README.md data/empty.txt; stat --format=%F src; stat --printf '%s\n' app.log; stat nope; echo $?
du -sb src/cart.js; du -sh src; du -a src | sort -k2; du -h --max-depth=1 . | sort -k2; du -ch src/*.js; du -s --exclude=util src
mkdir a; mkdir a; echo $?; mkdir b/c; echo $?; mkdir -pv d/e/f a; mkdir -p README.md/x; echo $?; rmdir a src; echo $?; rmdir -p d/e/f
rm README.md nope; echo $?; rm -f nope; echo $?; rm src; echo $?; rm -rv test; rm -rf ''; rm -rf .; echo $?; rm; echo $?; rm -- app.log; rm -f dist/*
ln -s src l; rm l; ln -s nope broken; rm broken; ln -s src m; rm -rf m
cp README.md src; cp README.md app.log test/; cp src x; echo $?; cp nope x; echo $?; cp README.md README.md; echo $?; cp README.md no/x; echo $?; cp README.md no/; echo $?; cp app.log .env README.md; echo $?
cp -r src a; cp -r src a; cp -r src/. b; mkdir c; cp -a src/* c/; cp -rT src c; cp -rv test d; cp -n app.log README.md; cp --parents src/util/text.ts dist; cp /dev/null app.log
chmod +x src/cart.js; ln -s cart.js src/l; cp -r src lib; cp src/l plain; cp -t test .env
mv README.md docs.md; mv app.log .env src/; mv test spec; mv spec dist; mv nope x; echo $?; mv src src/util; echo $?; mv -n docs.md package.json; mv -v docs.md package.json; mv data new/
for f in src/*.js; do mv -- "$f" "${f%.js}.mjs"; done
ln -s src/cart.js l; cat l | wc -l; readlink l; readlink -f l; ln -s x l; echo $?; ln -sf app.log l; ln -s src d; ln -sfn test d; ln -sr src/price.js test/p; realpath test/p src/../nope; realpath --relative-to=test src; readlink app.log; echo $?
touch a b; touch -c c; touch no/x; echo $?; truncate -s 5 README.md; truncate -s 0 app.log
chmod 755 README.md; chmod u+x,go-r app.log; chmod -R a+x src; chmod -x src/cart.js; stat -c %a README.md app.log src/*.js; chmod +x nope; echo $?; chmod zz app.log; echo $?
basename src/cart.js; basename src/cart.js .js; basename /a/b/; basename -s .js src/*.js; dirname src/cart.js a /a /a/b/ ''; basename /
f=$(mktemp); [ -f "$f" ] && echo file; rm "$f"; d=$(mktemp -d x.XXXX); echo ${#d}; rmdir $d
tar czf a.tgz src README.md; tar tzf a.tgz | sort; mkdir o; tar -xzf a.tgz -C o; rm a.tgz
tar -cf a.tar --exclude='*.ts' -C src .; tar tf a.tar | sort; mkdir o; tar xf a.tar -C o --strip-components=1 ./cart.js; tar xOf a.tar ./price.js; rm a.tar; tar xf nope; echo $?
n=$(printf 'x%.0s' {1..120}); mkdir d; echo a > d/$n; ln -s $n d/l; tar c d | (mkdir o; cd o; tar x)
gzip app.log; ls app*; zcat app.log.gz | wc -l; gunzip app.log.gz; gzip -c data/blob.bin | gzip -d | cmp - data/blob.bin; gunzip README.md; echo done
env FOO=1 printenv FOO; env -u HOME printenv HOME; echo $?; which ls > /dev/null; echo $?; which nosuch; echo $?; /bin/echo abs; /usr/bin/env echo env; nohup echo hup; nice -n 5 echo nice
npm run hello; npm run -s hello -- 'a b' c; npm run fail; echo $?; npm run nope; echo $?; npm run nope --if-present; echo $?; cd src && npm run --silent hello
