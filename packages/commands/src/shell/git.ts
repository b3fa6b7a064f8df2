import { DIGITS, operandsOf, type Reader, type SafeOptions, withOptions } from "./options.ts"
import type { Word } from "./words.ts"

const HISTORY: SafeOptions = {
  short: `abcgimprstuwzBCEFMPRUW${DIGITS}`,
  shortValued: "nGLS",
  long: `abbrev abbrev-commit all all-match ancestry-path author-date-order boundary branches cached check cherry
    cherry-mark cherry-pick color color-moved color-words compact-summary count date-order decorate dirstat exit-code
    extended-regexp find-copies find-renames first-parent fixed-strings follow format full-diff full-history full-index
    function-context graph histogram ignore-all-space ignore-blank-lines ignore-space-change invert-grep left-only
    left-right merge-base merges minimal name-only name-status no-abbrev no-color no-decorate no-ext-diff no-index
    no-merges no-patch no-prefix no-renames no-textconv no-walk not numstat oneline parents patch patience perl-regexp
    pickaxe-all pickaxe-regex pretty quiet raw regexp-ignore-case relative relative-date remotes reverse right-only
    shortstat simplify-by-decoration source staged stat summary tags topo-order unified word-diff`,
  longValued: "after author before committer date diff-filter grep max-count since skip until",
}

const REFS: SafeOptions = {
  long: "all color list no-color remotes show-current verbose",
  longValued: "contains count format merged no-contains no-merged points-at sort",
}

/** `git branch NAME` and `git tag NAME` create one, unless an option makes NAME a pattern to list. */
const listing =
  (safe: SafeOptions, listOptions: string[]): Reader =>
  (args) => {
    const operands = operandsOf(args, safe)
    if (!operands) return false
    return operands.length === 0 || args.some((word) => listOptions.includes(word.value) && !operands.includes(word))
  }

const subcommands =
  (readers: Record<string, Reader>): Reader =>
  ([first, ...rest]) =>
    first?.kind === "literal" && Object.hasOwn(readers, first.value) && readers[first.value]?.(rest) === true

const history = withOptions({ ...HISTORY, stopsAtDashes: true })
const noOperands = (safe: SafeOptions): Reader => listing(safe, [])
const either =
  (...readers: Reader[]): Reader =>
  (args) =>
    readers.some((reads) => reads(args))

const subcommand = subcommands({
  log: history,
  show: history,
  diff: history,
  "diff-tree": withOptions({ ...HISTORY, long: `${HISTORY.long} no-commit-id root` }),
  "rev-list": history,
  shortlog: withOptions({
    ...HISTORY,
    short: `ens${DIGITS}`,
    shortValued: "",
    long: "all email no-merges numbered summary",
  }),
  reflog: either(noOperands(HISTORY), subcommands({ show: withOptions(HISTORY) })),
  stash: subcommands({ list: withOptions(HISTORY), show: withOptions(HISTORY) }),
  status: withOptions({ short: "bsuvz", long: "branch ignored long porcelain short show-stash untracked-files" }),
  blame: withOptions({
    short: `bceflnpstwCM${DIGITS}`,
    shortValued: "L",
    long: "abbrev line-porcelain porcelain root show-email show-name show-number",
    longValued: "date since",
  }),
  grep: withOptions({
    short: `achilnopqrvwzEFGHILPW${DIGITS}`,
    shortValued: "emABC",
    long: `and break cached color count extended-regexp files-with-matches files-without-match fixed-strings full-name
      function-context heading ignore-case invert-match line-number name-only no-color not only-matching or perl-regexp
      show-function untracked word-regexp`,
    longValued: "after-context before-context context max-count max-depth",
    searches: true,
    stopsAtDashes: true,
  }),
  "ls-files": withOptions({
    short: "cdimostuz",
    stopsAtDashes: true,
    long: "cached deleted directory error-unmatch exclude-standard full-name ignored modified others stage unmerged",
  }),
  "ls-tree": withOptions({ short: "dlrtz", long: "full-name full-tree long name-only" }),
  "cat-file": withOptions({ short: "epst" }),
  "check-ignore": withOptions({ short: "nqv", long: "no-index verbose" }),
  "rev-parse": withOptions({
    short: "q",
    long: `abbrev-ref git-common-dir git-dir is-inside-work-tree quiet short show-prefix show-toplevel
      symbolic-full-name verify`,
  }),
  "merge-base": withOptions({ long: "all fork-point is-ancestor" }),
  describe: withOptions({ long: "abbrev all always contains exact-match long tags" }),
  "show-ref": withOptions({ long: "heads tags verify" }),
  "for-each-ref": withOptions(REFS),
  branch: listing({ ...REFS, short: "arv" }, ["--list"]),
  tag: listing({ ...REFS, short: `ln${DIGITS}` }, ["--list", "-l"]),
  remote: either(noOperands({ short: "v", long: "verbose" }), subcommands({ "get-url": withOptions({}) })),
  worktree: subcommands({ list: withOptions({ short: "v", long: "porcelain" }) }),
  config: subcommands({ "--get": withOptions({}), "--list": noOperands({}), "-l": noOperands({}) }),
})

export function gitOnlyReads(args: Word[]): boolean {
  // These placeholders of a format run gpg.
  if (args.some(({ value }) => /%[-+ ]?G|%\(\*?signature/.test(value))) return false
  let next = 0
  for (;;) {
    const option = args[next]?.value
    if (option === "--no-pager" || option === "-P" || option === "--no-optional-locks") next += 1
    else if (option === "-C" && args[next + 1]?.kind === "literal") next += 2
    else return subcommand(args.slice(next))
  }
}
