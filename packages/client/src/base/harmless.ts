/** Controls that drive a terminal, reorder a line, or carry text that a human cannot see. */
const UNSEEN = /[^\P{Cc}\n\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu

export function harmless(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
}

export function oneLine(text: string): string {
  return harmless(text).replace(/\s+/g, " ")
}

/** The same value as `JSON.stringify`, safe to show on a terminal. */
export function harmlessJson(value: unknown, replacer?: (key: string, value: unknown) => unknown): string {
  return JSON.stringify(value, replacer).replace(UNSEEN, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  )
}
