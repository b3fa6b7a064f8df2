import { createReadStream } from "node:fs"
import { parseJson } from "@crosstalk/protocol"
import type * as z from "zod"

/** A transcript that only grows. Rows of other shapes are skipped. */
export class JsonLines<Row> {
  readonly #path: string
  readonly #schema: z.ZodType<Row>
  #bytesRead = 0

  constructor(path: string, schema: z.ZodType<Row>) {
    this.#path = path
    this.#schema = schema
  }

  /** The rows that have been written whole since the last call. One call at a time. */
  async newRows(): Promise<Row[]> {
    const rows: Row[] = []
    let rest = Buffer.alloc(0)
    for await (const chunk of createReadStream(this.#path, { start: this.#bytesRead })) {
      const bytes = Buffer.concat([rest, chunk])
      const whole = bytes.lastIndexOf("\n") + 1
      for (const line of bytes.toString("utf8", 0, whole).split("\n")) {
        const row = line && parseJson(this.#schema, line)
        if (row) rows.push(row)
      }
      this.#bytesRead += whole
      rest = bytes.subarray(whole)
    }
    return rows
  }
}
