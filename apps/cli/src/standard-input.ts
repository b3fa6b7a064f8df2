import { decodeText } from "@crosstalk/client"
import { badInput, MAX_TEXT_BYTES } from "@crosstalk/protocol"

/** The limit applies to the decoded text, where a four-byte CRLF of UTF-16 has become one byte. */
const MAX_INPUT_BYTES = 4 * MAX_TEXT_BYTES + 8

export async function textFromStandardInput(): Promise<string> {
  if (process.stdin.isTTY) console.error("Type the message, then Ctrl-D on a new line (Ctrl-Z and Enter on Windows).")
  const decoded = decodeText(
    await readInput(`Not sent: standard input is over the limit of ${MAX_TEXT_BYTES} bytes (64 KiB) for a text.`),
  )
  if (!decoded || decoded.lossy)
    throw badInput(
      "Not sent: standard input is not UTF-8 text, nor UTF-16 with a byte order mark. Save it as UTF-8, or attach it with --file.",
    )
  return decoded.text.replace(/\r\n?/g, "\n").trimEnd()
}

export async function phraseFromStandardInput(): Promise<string> {
  return decodeText(await readInput("Standard input is far too long to be a recovery phrase."))?.text ?? ""
}

async function readInput(tooLong: string): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_INPUT_BYTES) throw badInput(tooLong)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
