const ID = /\b[\da-z]{16}\b/g

/** Values that a later command may type, so each example stands for one real value all through its page. */
const NAMED = [/(?<=join#)[\da-f…]+/g, /crosstalk_bot_[\w…-]+/g, /\b\d+(?:-[a-z]+){3}\b/g, ID]

/** Values that only have to look alike: times, commits, sizes, and the body of the install line. */
const LOOK_ALIKES = [
  /(?<=node -e ")[^"]*/g,
  /\b(?:\d{4}-\d\d-\d\d|\d\d? [A-Z][a-z]{2,3} \d{4})\b/g,
  /\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) )?\d\d:\d\d\b/g,
  /\d{4}-\d\d-\d\dT[\d:.]+Z/g,
  /just now|\d+ (?:s|min) ago/g,
  /\b(?:[\da-f]{7,12}|[\da-f]{40})\b/g,
  /\b[\d.]+ (?:bytes|B|KiB)\b/g,
]

/** Translates between the example values that a guide prints and the real ones of this run. */
export class Examples {
  readonly #realOf = new Map<string, string>()

  stands(example: string, real: string): void {
    if (!this.#realOf.has(example)) this.#realOf.set(example, real)
  }

  real(command: string): string {
    return [...this.#realOf].reduce((text, [example, real]) => text.replaceAll(example, real), command)
  }

  /** The output, with each value replaced by the example that `expected` has in its place. */
  inPlaceOf(output: string, expected: string): string {
    for (const shape of NAMED) {
      const reals = output.match(shape) ?? []
      for (const [place, example] of (expected.match(shape) ?? []).entries()) {
        const real = reals[place]
        if (real) this.stands(example, real)
        // A worktree is named after the first half of an id.
        if (real && shape === ID) this.stands(example.slice(0, 8), real.slice(0, 8))
      }
    }
    const named = [...this.#realOf].reduce((text, [example, real]) => text.replaceAll(real, example), output)
    return LOOK_ALIKES.reduce((text, shape) => {
      const examples: string[] = expected.match(shape) ?? []
      return text.replace(shape, (real) => examples.shift() ?? real)
    }, named)
  }
}
