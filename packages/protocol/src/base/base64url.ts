/** Strict base64url. It also takes the place of jose's in the build. Before Node 25, jose's own goes a character at a time. */

const ALPHABET = /^[\w-]*$/

export function encode(input: Uint8Array | string): string {
  return Buffer.from(input).toString("base64url")
}

/** `Buffer` would decode anything, skipping whatever it does not understand. */
export function isBase64url(text: string): boolean {
  return ALPHABET.test(text) && text.length % 4 !== 1
}

export function decode(input: Uint8Array | string): Uint8Array {
  const text = typeof input === "string" ? input : Buffer.from(input).toString()
  if (!isBase64url(text)) throw new TypeError("The input is not base64url.")
  return new Uint8Array(Buffer.from(text, "base64url"))
}
