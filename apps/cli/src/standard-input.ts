import { badInput, MAX_TEXT_BYTES } from "@crosstalk/protocol"

/** CRLF endings are dropped before the limit is applied, so up to twice as many bytes may still fit. */
const MAX_INPUT_BYTES = 2 * MAX_TEXT_BYTES + 8

export async function textFromStandardInput(): Promise<string> {
  if (process.stdin.isTTY) console.error("Type the message, then Ctrl-D on a new line (Ctrl-Z and Enter on Windows).")
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_INPUT_BYTES)
      throw badInput(`Not sent: standard input is over the limit of ${MAX_TEXT_BYTES} bytes (64 KiB) for a text.`)
    chunks.push(chunk)
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)).replace(/\r\n?/g, "\n").trimEnd()
  } catch {
    throw badInput("Not sent: standard input is not UTF-8 text. Save it as UTF-8 and try again.")
  }
}
