/** The programs that only read, and the arguments with which they do. */
import { effectOfCrosstalk } from "./crosstalk.ts"
import { gitOnlyReads } from "./git.ts"
import { DIGITS, isOperand, mayHideOption, operandsOf, type Reader, withOptions } from "./options.ts"
import { literal, type Word } from "./words.ts"

/** No option makes one of these write or run anything. */
const WITH_ANY_ARGUMENTS = `basename cat cd cmp column comm cut dirname du echo head jq ls nl pwd readlink realpath stat
  tac tail tr true wc which`.split(/\s+/)

/** GNU's and BSD's grep always only read. The list is for ugrep, which can be installed under their name. */
const grepOptions = withOptions({
  short: `abchilnoqrsvwxzEFGHILPRZ${DIGITS}`,
  shortValued: "efmABC",
  long: `color colour count extended-regexp files-with-matches files-without-match fixed-strings ignore-case
    invert-match line-buffered line-number line-regexp no-filename no-messages null only-matching perl-regexp quiet
    recursive text with-filename word-regexp`,
  longValued: "after-context before-context binary-files context exclude exclude-dir include max-count regexp",
  searches: true,
  stopsAtDashes: true,
})
/** `grep word *.ts` is too common to refuse, and only under ugrep could a file's name matter. */
const grep: Reader = (args) => grepOptions(args.map((word) => (word.text.startsWith("*") ? literal(word.value) : word)))

const rg = withOptions({
  short: "0abchilnopqsuvwxFHILNPSU.",
  shortValued: "defgjmrtABCEMT",
  long: `case-sensitive column count count-matches files files-with-matches files-without-match fixed-strings follow
    heading hidden ignore-case invert-match json line-number line-regexp max-columns-preview multiline multiline-dotall
    no-config no-filename no-heading no-ignore no-ignore-vcs no-line-number no-messages null only-matching pcre2 pretty
    quiet smart-case stats text trim type-list version vimgrep with-filename word-regexp`,
  longValued: `after-context before-context color context glob iglob max-columns max-count max-depth max-filesize regexp
    replace sort sortr type type-add type-not`,
  searches: true,
  stopsAtDashes: true,
})

const FIND_OPTIONS = new Set(
  `a and atime cmin ctime depth E empty executable false follow group H iname ipath iregex iwholename L lname ls maxdepth
  mindepth mmin mtime name newer newermt not o or P path perm print print0 printf prune quit readable regex regextype
  size true type user wholename xdev`.split(/\s+/),
)
const find: Reader = (args) =>
  args.every((word) => !mayHideOption(word) && (!/^-\D/.test(word.value) || FIND_OPTIONS.has(word.value.slice(1))))

/** A bracket must close before any slash: versions of sed differ on whether a slash inside one ends the pattern. */
const SED_ADDRESS = String.raw`(\d+|\$|/([^/\\[\n]|\\.|\[[^/\\[\]\n]+\])*/)`
const SED_PRINT = String.raw` *(${SED_ADDRESS}(, *(${SED_ADDRESS}|\+\d+))? *)?[pq=]`
const SED_SCRIPT = new RegExp(`^${SED_PRINT}( *;${SED_PRINT})* *;?$`)

const sed: Reader = (args) => {
  const first = args.findIndex(({ value }) => !/^-[nrE]+$/.test(value))
  const [script, ...files] = args.slice(first)
  return script?.kind === "literal" && SED_SCRIPT.test(script.value) && files.every(isOperand)
}

const READERS = new Map<string, Reader>([
  ...WITH_ANY_ARGUMENTS.map((name): [string, Reader] => [name, () => true]),
  ...Object.entries<Reader>({
    grep,
    egrep: grep,
    fgrep: grep,
    rg,
    find,
    sed,
    git: gitOnlyReads,
    sort: withOptions({
      short: "bdfghnrsuzMV",
      shortValued: "kt",
      long: "human-numeric-sort ignore-case numeric-sort reverse stable unique version-sort",
      longValued: "field-separator key",
    }),
    // It writes to its second operand.
    uniq: (args) => operandsOf(args, { short: "cdiu", long: "count ignore-case repeated unique" })?.length === 0,
    diff: withOptions({ short: "abiqruwyBN", shortValued: "xU", long: "brief color recursive unified" }),
    file: withOptions({ short: "biL", long: "brief mime mime-type" }),
    // It takes a value from the next word even inside a cluster, so `-Lo 1 FILE` would write.
    tree: (args) =>
      args.every(
        (word) =>
          !mayHideOption(word) && /^([^-]|-[adfhisCFILP]+$|--(dirsfirst|gitignore|noreport|prune)$)/.test(word.value),
      ),
    test: (args) => args.length === 2 && /^-[defrsx]$/.test(args[0]?.value ?? "") && args[1]?.kind === "literal",
    crosstalk: (args) =>
      args.every(({ kind }) => kind === "literal") &&
      effectOfCrosstalk(
        args.map(({ value }) => value),
        false,
      ).onlyReads,
  }),
])

export const isReaderName = (name: string): boolean => READERS.has(name)

/** The program must be typed as its bare name: a path could lead to anything. */
export function commandOnlyReads([program, ...args]: Word[]): boolean {
  const reads = program && READERS.get(program.text)
  return reads !== undefined && args.every(({ kind }) => kind !== "unknown") && reads(args)
}
