const FRAMES = "|/-\\"
const FRAME_MS = 200
const CLEAR_LINE = "\r\u001b[2K"

/** One line on a terminal's standard error, redrawn while work lasts. Work that ends at once draws nothing. */
export class Progress {
  #label = ""
  #timer: NodeJS.Timeout | undefined
  #drawn = false

  show(label: string): void {
    this.#label = label
    if (this.#timer || !process.stderr.isTTY) return
    const started = performance.now()
    let frame = 0
    this.#timer = setInterval(() => {
      const seconds = Math.floor((performance.now() - started) / 1000)
      const line = `${FRAMES[frame++ % FRAMES.length]} ${this.#label} (${seconds} s)`
      // A line that wraps cannot be redrawn.
      process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1))
      this.#drawn = true
    }, FRAME_MS).unref()
  }

  clear(): void {
    clearInterval(this.#timer)
    if (this.#drawn) process.stderr.write(CLEAR_LINE)
    this.#timer = undefined
    this.#drawn = false
  }
}
