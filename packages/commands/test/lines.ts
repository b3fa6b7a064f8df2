const lines = (strings: TemplateStringsArray) => strings.raw.join("").trim().split("\n")

/** Each runs with success in the repository that readers.test.ts makes. */
export const READERS = lines`
grep -rn "retry" .
grep -rniE 'retry|port' src --include=*.ts --exclude-dir=node_modules
grep -rn retry --include="*.ts" --include=*.{ts,js} . 2>/dev/null | head -50
grep -A 3 -B2 -C5 retry src/a.ts
grep -rn "from \"zod\"" src
grep -rn "retry\|port" src | grep -v test | wc -l
grep -e --flag -e retry src/a.ts
grep -rn -- "--flag" src
grep -c retry *.md
grep "retry$" README.md
grep -r "crosstalk trust" docs || true
grep -rl retry . 2>&1 | sort -u
egrep -o '[a-z]+' README.md | sort | uniq -c | sort -rn | head
rg retry
rg -n --hidden -g '!node_modules' -t ts -C 3 "retry\(" src
rg -il retry --glob '*.{ts,md}' --max-count=2 .
rg --files | head -n 100
rg -e --flag src/*.ts
ls
ls -la src/ docs/ && pwd
ls *.md src/{a,b}.ts
ls missing >/dev/null 2>&1 || echo "none"
cat README.md | head -20; echo ---; tail -n +2 src/a.ts
cat -n "src/a.ts"
wc -l < README.md
wc -l src/*.ts | sort -k1,1 -n
nl -ba src/a.ts | sed -n '1,40p'
sed -n 1,5p src/a.ts src/b.ts
sed -n '/retry/,/^}/p' src/a.ts
sed -n -E '1p;3,+2p;$p' src/a.ts
find . -name "*.ts" -not -path "*/node_modules/*" | head
find . -type f \( -name '*.ts' -o -name '*.md' \) -mtime -1
find src -maxdepth 2 ! -name b.ts -print
cd src && grep -n retry a.ts
(cd src && ls) 2>/dev/null
test -f README.md && cat README.md
cut -d: -f1 README.md | tr a-z A-Z
diff -u src/a.ts src/a.ts
du -sh . && stat README.md && realpath src
git status
git status -sb --porcelain=v1
git log --oneline -20
git log -n 5 --stat --format='%h %an %s' --date=short -- src/a.ts
git log --all --grep="first" -i --since="2 weeks ago" --author Example
git log -S retry -p --follow -- src/a.ts
git log -L1,2:src/a.ts
git log --oneline --graph --decorate main..HEAD -- *.md
git --no-pager log -1 HEAD@{0}
git -C src show HEAD:src/a.ts | head
git show --stat HEAD
git diff
git diff --cached --name-only
git diff main...HEAD -U10 -- src
git blame -w -L 1,2 src/a.ts
git grep -nI -e retry -- '*.ts'
git ls-files --others --exclude-standard
git ls-tree -r --name-only HEAD
git branch
git branch -avv --sort=-committerdate
git branch --show-current
git branch --contains HEAD
git branch --list 'ma*'
git tag -l 'v*'
git remote -v
git remote get-url origin
git rev-parse --abbrev-ref HEAD
git rev-list --count HEAD
git merge-base main HEAD
git shortlog -sn HEAD
git stash list
git reflog -5
git worktree list
git config --get remote.origin.url
`.concat("grep -rn retry . \\\n  --include=*.ts \\\n  | head", "ls\npwd # where")

/** Each changes that repository, when real bash runs it. */
export const WRITERS = lines`
touch made
echo x > made
echo x >> README.md
ls 2> made
ls &> made
ls >& made
ls >| made
cat <> made
ls | tee made
(ls) > made
echo $(touch made)
echo "$(touch made)"
cat <(touch made)
echo {a,$(touch made)}
ls & touch made
X=-delete; find src $X
find src -delete
find src "-del"ete
find src -de\lete
find src {-delete,-print}
find . -fprint made
find . -fls made
find . -name a.ts -exec rm {} +
sort -o made README.md
sort -uo made README.md
sort README.md --out=made
cd traps && sort *
uniq README.md made
sed -i 1d README.md
sed -ni 1p README.md
sed -n 1p -i README.md
sed -n 'w made' README.md
sed -n '/retry/w made' README.md
sed -n '1e touch made' README.md
sed -n 1p -e 'w made' README.md
rg --pre rm retry src
rg -e -- --pre=rm src
git log --output=made
git diff --output made
git stash list -- --output=made
git blame -- README.md --output=made
git -c core.fsmonitor='touch made' status
git grep -Orm retry
git grep -nOrm retry
git grep --open=rm retry
git branch made
git branch -v made
git branch --format x{1,2}
git tag made
git stash
git remote add made x
git config a.b c
git reflog expire --expire=now --all
env touch made
ls | xargs touch made
ls() { touch made; }; ls
`.concat("echo `touch made`", "ls\ntouch made", "cat <<E\n$(touch made)\nE")

/** Not run: these need another shell, a network or a program that may be missing. */
export const OTHER_NON_READERS = lines`
cat < /dev/tcp/example.com/80
echo x > /dev/tcp/example.com/80
cat //example.com/share/file
cat \\example.com\share\file
./grep x
/bin/ls
PAGER=x git log
cat $FILE
ls &
ls )
cat "open
ls *(e:x:)
rg -z x
rg --hostname-bin=x y
rg x *
grep --filter='*:x' y
grep y {--save-config,a}
sort --compress-program=x
tree -Lo 1 made
file -C
git diff --ext-diff
git log --show-signature
git log --format=%GK
git log --help
git fetch
git remote show origin
git constructor
echo \; rm x
echo "a\"; rm x; \""
echo \(rm x\)
ls | sort { rm x }
echo 'a’; rm x; ‘b'
Get-Content x | Set-Content y
crosstalk slice abc --out file
crosstalk send ana hello
crosstalk hide
crosstalk read > file
crosstalk read --unknown
./crosstalk read
npx crosstalk-sessions read
`.concat("", "echo \\\nrm x", "echo a\rrm x")
