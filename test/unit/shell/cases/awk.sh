awk '{print $3}' app.log; awk '{print $NF, $(NF-1), NF, NR}' app.log; awk 'NR==2' app.log; awk 'END{print NR, $0}' app.log; awk 'NR>=2&&NR<=3{print NR": "$0}' app.log
awk '/ERROR/' app.log; awk '!/INFO/{n++}END{print n+0}' app.log; awk '$3=="WARN"||$4~/^re/{print $4}' app.log; awk '$3!~"^E"' app.log; awk '/WARN/,/retry/' app.log
awk -F, 'NR>1{s+=$3*$4}END{printf "%.2f %d %s\n",s,s,s/3}' data/sales.csv; awk -F, '$3>5{print $2}' data/sales.csv; awk -F, '$4==2.5{print $4}' data/sales.csv
awk -F, -v OFS='\t' '{$1=$1}1' data/sales.csv; awk 'BEGIN{FS=OFS=","}{$2=toupper($2);$6="x"}1' data/sales.csv; awk '{$1=$2="";print}' app.log; awk '{NF=2}1' app.log
awk -F'[ =]' '{print $6}' app.log; awk -F'\t' '{print $2}' src/util/text.ts; awk -F': ' '/version/{gsub(/[",]/,"",$2);print $2}' package.json; echo 'a|b.c' | awk -F'|' '{print $2}' | awk -F. '{print $2}'; awk -F'"' '/name/{print $4}' package.json
awk '!seen[$0]++' data/words.txt; awk NF data/words.txt; awk 'length>5' data/words.txt; awk '{c[$0]++}END{for(w in c)print c[w],w}' data/words.txt | sort; awk '{a[NR]=$0}END{for(i=NR;i;i--)print a[i]}' data/words.txt
awk 'NR==FNR{a[$1];next}$2 in a' data/words.txt - <<< $'x apple\ny fig'; awk 'FNR==1{print FILENAME}' src/*.js; awk '{print v, $1}' v=1 src/price.js v=2 dist/out.js
awk '/^export function total/{f=1} f{print} f&&/^}/{exit}' src/cart.js; awk '/## Usage/{f=1;next}/^## /{f=0}f' README.md; awk 'NR==2{exit 3}END{print "end"}' app.log; echo $?
awk '{printf "%-8s|%5d|%05.1f|%c|%3s%%\n",$3,NR,NR/3,$3,"x"}' app.log; awk '{printf("%s%s", $3, NR<5?",":"\n")}' app.log; awk '{print(NR,$1)}' src/price.js; awk '{print (NR>1?"b":"a") "!"}' src/price.js
awk 'BEGIN{print 1/3, 2^10, 7%3, 1e3, int(-3.7), 10/2, 0.1+0.2, 100000*10, -2^2, 1 2, 1+2" "3, sqrt(16), 1==1.0, "10"<"9", 10<9, !x, length("abc")}'
awk 'BEGIN{s="hello world";print substr(s,7),substr(s,2,3),index(s,"wor"),split(s,p," "),p[2],length(p);print match(s,/o+ w/),RSTART,RLENGTH;print gsub(/o/,"[&]",s),s;sub(/l+/,"\\&",s);print s;print sprintf("%03d",5)}'
awk 'function max(a,b){return a>b?a:b} function fill(t, i){for(i=1;i<3;i++)t[i]=i} BEGIN{fill(x);print max(x[1],x[2]),i; delete x[1]; print (1 in x),(2 in x); y[1,2]=3; for(k in y){split(k,q,SUBSEP);print q[2]}; if((1,2) in y)print "in"}'
awk 'BEGIN{while(i<5){i++;if(i==2)continue;else if(i==4)break;print i}do{print "once"}while(0);x+=2;x*=3;x^=2;print x--,--x}'
awk '/WARN/{getline;print $3}' app.log; awk 'BEGIN{while((getline l<"src/price.js")>0)n++;print n;"echo hi"|getline v;print v;print (getline z<"nope")}'
awk -F, 'NR>1{print $2 > ($1 ".txt")}' data/sales.csv; awk '{print $1|"sort -u"}' app.log; awk 'BEGIN{print "e">"/dev/stderr";print "a";r=system("echo b;exit 2");print r}'
awk 'BEGIN{RS=""}{print NR": "$1}' README.md; echo 'a,b,c' | awk -v RS=, '{print NR $0}'; awk -v ORS=' ' 1 data/words.txt; X=env awk -v t='a\tb' 'BEGIN{print ENVIRON["X"],t}'
awk '{o+=gsub(/\{/,"{");c+=gsub(/\}/,"}")}END{print o,c}' src/cart.js; awk '{sub(/^[ \t]+/,"")}/\/\//' src/cart.js; awk '{print length($0)}' src/price.js; awk '{x=$1/2}END{print x/2}' app.log
#{
awk -F, '
  # totals by region
  NR == 1 { next }
  {
    if ($3 > max[$1])
      max[$1] = $3
    else
      smaller++
  }
  END {
    for (r in max) printf "%s %d\n",
      r, max[r] | "sort"
    close("sort")
    print smaller
  }' data/sales.csv
#}
awk '{print $1' app.log; echo $?; awk 1 nope; echo $?
