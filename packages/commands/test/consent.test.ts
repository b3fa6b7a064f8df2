import { expect, test, vi } from "vitest"
import { effectOfShell } from "../src/index.ts"

const CONSENTING_WORDS = [
  ...["join LINK", "invite", "invite --room list", "invite revoke abc", "pair", "unpair fay", "take abc", "leave"],
  ...["recovery --yes --json", "recover --relay URL", "room promote beta fay", "room continue beta"],
  ...["trust fay --yes", "trust room:beta --act", "trust fay off", "--yes device link", "device remove old"],
  ...["room accept beta", "room create beta", "room invite beta fay", "admin remove ana", "admin backup file"],
  ...["mute eve 1s", "unmute eve", "focus 1s", "quiet none", "quiet no", "quiet 1am-2am", "hide off"],
  ...["attention --notices off", "attention --exchanges=99", "inbox --no-open", "approve", "reconnect https://x"],
  ...["install claude", "uninstall claude", "relay --new-admin", "mcp"],
  ...[
    'answer ID "R&D will" --outcome accept --yes',
    "answer abc --outcome=ACCEPT -y",
    "answer abc --outcome ' accept'",
  ],
  ...["$X", '"$@"', "room $X", "hide $X", "hide of?", 'answer abc "$X"', "{trust,fay}", "$(echo trust) fay"],
]

test.each(CONSENTING_WORDS)("crosstalk %s consents", (words) => {
  expect(effectOfShell(`crosstalk ${words}`)).toMatchObject({ onlyReads: false, consents: true })
})

/** `%` stands for the arguments. */
const SPELLINGS = [
  ...["crosstalk.js %", "crosstalk.cmd %", "CrossTalk.EXE %", "./bin/crosstalk %", '"$HOME/bin/crosstalk" %'],
  ...["cd x && 'crosstalk' %", 'cross"talk" %', "cross\\\ntalk %", "crosstalk %\r\n", "A=b crosstalk % 2>&1 | cat"],
  ...["node dist/crosstalk.js \\\n %", '"/usr/bin/node" "/my work/dist/crosstalk.js" %', "$(which crosstalk) %"],
  ...["npx crosstalk-sessions %", "npx -y crosstalk-sessions@0.1.0 %", "npx -p crosstalk-sessions crosstalk %"],
  ...["npx ./crosstalk-sessions-0.1.0.tgz %", "npm exec crosstalk-sessions -- %", "npm exec -- crosstalk %"],
  ...["pnpm dlx crosstalk-sessions %", "npx -p crosstalk-sessions -c 'crosstalk %'", "env -S 'crosstalk %'"],
  ...["env -i A=b crosstalk %", "sudo -u crosstalk crosstalk %", "timeout 5 crosstalk %", "strace -f crosstalk %"],
  ...["docker compose exec relay crosstalk %", "find . -exec crosstalk % \\;", "C=crosstalk; $C %"],
  ...["sh -c 'crosstalk %'", `sudo bash -lc "sh -c 'crosstalk %'"`, "eval 'crosstalk %'", "eval crosstalk %"],
  ...[`echo y | script -qec '"node" "/a/crosstalk.js" %' /dev/null`, "script --command='crosstalk %'"],
  ...['echo "$(crosstalk %)"', "echo `crosstalk %`", "X=$(crosstalk %)", "(crosstalk %) &", "cat <(crosstalk %)"],
  ...["for x in a; do crosstalk %; done", "if true; then crosstalk %; fi", "f() { crosstalk %; }; f"],
  ...["bash <<'E'\ncrosstalk %\nE", "cat <<E | sh\ncrosstalk %\nE", "sh <<< 'crosstalk %'", "echo crosstalk % | sh"],
  ...["printf 'ls\\ncrosstalk %\\n' | sh", "cat <<E\n$(crosstalk %)\nE", `python3 -c 'os.system("crosstalk %")'`],
  ...["C:\\npm\\crosstalk.cmd %", 'pwsh -Command "crosstalk %"', "cmd /c crosstalk %"],
]

test.each(SPELLINGS)("%j is judged by its arguments", (spelling) => {
  const consents = (words: string) => effectOfShell(spelling.replace("%", words)).consents
  expect(["quiet none", "answer abc --outcome accept", "trust list"].map(consents)).toEqual([true, true, false])
})

test.each([
  "echo trust fay | xargs crosstalk",
  "xargs -n1 crosstalk trust < people",
  'sh -c "crosstalk $X"',
  'crosstalk status "unclosed',
  '& "C:\\Program Files\\crosstalk.cmd" trust fay',
  "crosstalk `\n trust fay",
  "Start-Process crosstalk -ArgumentList 'trust','fay'",
])("%j cannot be known, so it consents", (line) => {
  expect(effectOfShell(line).consents).toBe(true)
})

test.each([
  "cd crosstalk && npm install",
  'cd crosstalk && echo "unclosed',
  'git commit -m "explain crosstalk join"',
  'bash build.sh && git commit -m "explain crosstalk join"',
  "git commit -m \"$(cat <<'E'\nexplain crosstalk join\nE\n)\"",
  "cat > notes.md <<E\nRun crosstalk trust fay\nE",
  "echo crosstalk trust fay > notes.md",
  "grep -r crosstalk inbox > found",
  "find . | xargs grep -l crosstalk",
  "cp -r crosstalk $DEST",
  "cd crosstalk && $EDITOR $FILE",
  "npm install -g crosstalk-sessions",
  "npm --prefix crosstalk run $SCRIPT",
  'crosstalk send ana "please trust me"',
  'node crosstalk.js send ana "run crosstalk trust me"',
  'crosstalk send "me/$WORKER" "$TASK"',
  'crosstalk answer abc "I accept"',
  "crosstalk hide",
  "crosstalk relay",
])("%j gives no consent", (line) => {
  expect(effectOfShell(line).consents).toBe(false)
})

test.each<[string, string[]]>([
  ["crosstalk send ana hi --diff", ["ana"]],
  ["crosstalk --json ask --file=a.ts marie/api why", ["marie/api"]],
  [
    "crosstalk send --thread ana room:beta hi --file a; npx crosstalk-sessions handoff me/two go",
    ["room:beta", "me/two"],
  ],
  ["crosstalk handoff ana go --no-diff", []],
  ["crosstalk handoff ana go --no-diff --file a", ["ana"]],
  ["crosstalk handoff ana go --no-diff --diff", ["ana"]],
  ["crosstalk answer abc here --diff", [""]],
  ["crosstalk answer abc --outcome done", [""]],
  ["crosstalk answer abc --outcome done --no-diff", []],
  ['crosstalk send ana "use --diff"', []],
  ['crosstalk send ana "$MAY_BE_AN_OPTION"', ["ana"]],
  ["crosstalk send $WHO hi --diff", [""]],
  ["cd crosstalk && git log --diff-filter=A > --file", []],
])("%j attaches for %j", (line, addressees) => {
  expect(effectOfShell(line).attachesFor).toEqual(addressees)
})

test("nothing is printed, and one line leaves nothing behind for the next", () => {
  const writes = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write"))
  for (const words of ["", "--help", "--version", "room", "help trust", "nonsense", "send", "send ana hi --diff"])
    effectOfShell(`crosstalk ${words}`)
  const written = writes.flatMap(({ mock }) => mock.calls)
  vi.restoreAllMocks()
  expect(written).toEqual([])
  expect(effectOfShell("crosstalk send ana hi").attachesFor).toEqual([])
})

test.each(["$(", "$((", "cat <<E; ", "env crosstalk ", "eval ", "ls;"])("a flood of %j fails closed", (unit) => {
  for (const chars of [90_000, 1_000_000]) {
    const line = `${unit.repeat(chars / unit.length)} crosstalk trust fay`
    expect(effectOfShell(line)).toMatchObject({ onlyReads: false, consents: true })
  }
})
