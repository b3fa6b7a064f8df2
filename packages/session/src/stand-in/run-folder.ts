import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

export interface StandInJob {
  /** A handle. */
  asker: string
  /** The handle of the person for whom it stands in. */
  owner: string
  /** The peer's words, with labels. Untrusted. */
  question: string
  /** The ask's slices. Untrusted. */
  slices: { label: string; data: Buffer }[]
  /** Where the session works. It may not be a git repository. */
  folder: string
  /** The session's recent turns, as a turns slice has them. */
  turns: string | undefined
}

interface StoredJob extends Omit<StandInJob, "slices"> {
  sliceLabels: string[]
  /** The process that waits for the answer. */
  sessionPid: number
}

type Mark = "question-read" | "passed"

/** The private folder through which a session gives the tool server its job, and learns what the model did. */
export class RunFolder {
  readonly path: string

  constructor(path: string) {
    this.path = path
  }

  static create(): RunFolder {
    return new RunFolder(mkdtempSync(join(tmpdir(), "crosstalk-stand-in-")))
  }

  writeJob({ slices, ...job }: StandInJob): void {
    const stored: StoredJob = { ...job, sliceLabels: slices.map(({ label }) => label), sessionPid: process.pid }
    this.#write("job.json", JSON.stringify(stored))
    for (const [index, { data }] of slices.entries()) this.#write(`slice-${index}`, data)
  }

  readJob(): { job: StandInJob; sessionPid: number } {
    const { sliceLabels, sessionPid, ...job }: StoredJob = JSON.parse(readFileSync(join(this.path, "job.json"), "utf8"))
    const slices = sliceLabels.map((label, index) => ({ label, data: readFileSync(join(this.path, `slice-${index}`)) }))
    return { job: { ...job, slices }, sessionPid }
  }

  mark(mark: Mark): void {
    this.#write(mark, "")
  }

  has(mark: Mark): boolean {
    return existsSync(join(this.path, mark))
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 })
  }

  #write(name: string, content: string | Buffer): void {
    writeFileSync(join(this.path, name), content, { mode: 0o600 })
  }
}
