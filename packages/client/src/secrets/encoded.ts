/** Secrets in base64, which hides them from a reader and from no one else. */
import type { Hit } from "./hit.ts"
import { decodedText, isPlaceholder } from "./values.ts"

/** Four characters that stand for three bytes of ASCII: each class holds those in which one byte's top bit is clear. */
const ASCII_GROUP = /[CDI-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589][\w+/-]/
const RUN = new RegExp(String.raw`\b(?:${ASCII_GROUP.source}){6}[\w+/-]*`, "g")
const NEXT_LINE = /(?:\r?\n|\\n)[ \t]*([\w+/-]+)(?![\w+/-]*:)/y
/** Tools wrap base64 at 60, 64 or 76 columns. */
const MIN_WRAPPED_LINE = 60

/** Each run of base64 that starts as text. Images, hashes and long names are passed over after a few bytes. */
function* encodedTexts(text: string): Generator<{ index: number; decoded: string }> {
  let end = 0
  for (const { 0: run, index } of text.matchAll(RUN)) {
    if (index < end) continue
    const lines = [run]
    end = index + run.length
    while (run.length >= MIN_WRAPPED_LINE && lines.at(-1)?.length === run.length) {
      NEXT_LINE.lastIndex = end
      const line = NEXT_LINE.exec(text)?.[1]
      if (!line) break
      lines.push(line)
      end = NEXT_LINE.lastIndex
    }
    yield { index, decoded: Buffer.from(lines.join(""), "base64").toString("latin1") }
  }
}

/** Scans all that was encoded as one text, since a scan for each of many short runs is slow. */
export function encodedHits(text: string, scan: (decoded: string) => Hit[]): Hit[] {
  const runs = [...encodedTexts(text)].map(({ index, decoded }) => ({ index, decoded: `${decoded}\n` }))
  if (runs.length === 0) return []
  let [at, end] = [-1, 0]
  return scan(runs.map(({ decoded }) => decoded).join(""))
    .sort((a, b) => a.index - b.index)
    .map(({ index, what }) => {
      while (end <= index) end += runs[++at]?.decoded.length ?? Infinity
      return { index: runs[at]?.index ?? 0, what }
    })
}

const SECRET_KIND = /\bkind"?: *["']?Secret["']?,?[ \t\r]*$/m
const ENTRY = /^(?<indent> *)"?(?<key>[\w.-]+)"?:(?: +["']?(?<value>[^\s"',]{1,200}))?/gm
const PUBLIC_ENTRY = /(?:user|name|host|port|database|db|url|uri|region|bucket|type|id|namespace|email|\.crt|\.pub)$/i

/** What a Kubernetes Secret holds is secret, whatever the entry is called. */
export function kubernetesHits(text: string): Hit[] {
  if (!SECRET_KIND.test(text)) return []
  const hits: Hit[] = []
  let start = 0
  for (const document of text.split(/^(?=---)/m)) {
    let dataIndent: number | undefined
    for (const { index, groups = {} } of SECRET_KIND.test(document) ? document.matchAll(ENTRY) : []) {
      const { indent = "", key = "", value = "" } = groups
      if (dataIndent === undefined || indent.length <= dataIndent)
        dataIndent = key === "data" || key === "stringData" ? indent.length : undefined
      else if (value.length >= 8 && !PUBLIC_ENTRY.test(key) && !isPlaceholder(decodedText(value)?.trim() ?? value))
        hits.push({ index: start + index, what: "a Kubernetes Secret" })
    }
    start += document.length
  }
  return hits
}
