/** Tells a secret from what stands in for one. Each function takes a value of bounded length. */

/** Too long to turn up by chance in a random value. */
const FILLER = /x{6}|0{16}|example|redacted|placeholder|(?:\b|_)(?:your|fake|dummy)[_-]/i
const WORD = /^(?:[A-Z]?[a-z]{0,14}|[A-Z]{0,14})\d{0,3}$/

const PLACEHOLDER =
  /^(?:[<{%[(*#]|\$[{(]|\$[a-z_]+$|\$[A-Z_\d]+$|\$env:|test)|sample|dummy|fake|mock|change.?(?:me|this)|replace|your|xxx|\.\.\.|…|\*\*\*/i
const ONLY_WORDS = /^\D*(secret|passw|token|here|test)\D*$|^(my|some)?[_-]?(secret|password|pass|token)[_-]?\d+$/i
const DEFAULT_PASSWORD =
  /^(?:pass|pwd?|root|admin|guest|user|postgres|mysql|foo|bar|open sesame|abc123|123456\d*|true|false|null|none)$/i

const NOT_SECRET = new RegExp(
  `^(?:${[
    // Where a secret is kept.
    /arn:|[\w+]{2,20}:\/\/|projects\/[^/]+\/|\/subscriptions\/|@Microsoft\.KeyVault|(?:ref\+|vault:|ssm:|env:|file:)/,
    // Ciphertext: sops and Jasypt, dotenvx, Ansible, Spring, KMS, OpenSSL, Fernet, Sealed Secrets, age, JWE.
    /ENC[[(]|encrypted:|\$ANSIBLE_VAULT|\{cipher\}|AQI[CD]A|U2FsdGVk|gAAAAA|Ag[A-D][\w+/]{190}|YWdlLWVuY3J5cHRpb24|-----BEGIN/,
    // Hashes.
    /\$(?:2[abxy]|argon2(?:id?|d)|scrypt|pbkdf2[\w-]*|apr1|[156y])\$|pbkdf2[_:]|sha\d{3}[:-]|SCRAM-SHA/,
    // Made to be published: browser keys, public keys and blockchain addresses.
    /pk_(?:live|test)_|pk\.eyJ|sb_publishable_|phc_|ssh-(?:rsa|ed25519)|age1|MIIBIjAN|MFkwEwYH|0x[\da-fA-F]{40}$/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
)

/** `xoxb-your-bot-token`, or a prefix and a row of x. */
export function isMadeUpToken(token: string): boolean {
  return FILLER.test(token) || token.split(/[-_.]/).every((part) => WORD.test(part))
}

export function isPlaceholder(value: string): boolean {
  if (FILLER.test(value) || NOT_SECRET.test(value)) return true
  return !isRandom(value) && [PLACEHOLDER, ONLY_WORDS, DEFAULT_PASSWORD].some((pattern) => pattern.test(value))
}

/** Made by a generator, where an identifier, a path or a person's password is made of words. */
export function isRandom(value: string): boolean {
  if (!/^[\w+/~.-]{16,}=*$/.test(value) || !/[a-z]/i.test(value) || /(?:Key|Token|Secret)$/.test(value)) return false
  if (/^[\da-f-]{20,}$/i.test(value)) return true
  if (value.split(/[-_./]/).every((part) => WORD.test(part))) return false
  if ((value.match(/[a-z]\d+(?=[a-z])/gi) ?? []).length >= 3) return true
  const letters = value.replace(/[^a-z]/gi, "")
  const outsideWords = value.replace(/[A-Z]?[a-z]{3,}|(?<![a-z\d])[A-Z]{3,}(?![a-z\d])|[^a-zA-Z]/g, "")
  return /[a-z]/.test(value) && /[A-Z]/.test(value) && outsideWords.length > letters.length * 0.35
}

/** The text that a value holds, if it is text in base64. */
export function decodedText(value: string): string | undefined {
  if (!/^[\w+/-]{8,}={0,2}$/.test(value)) return undefined
  const text = Buffer.from(value, "base64").toString("latin1")
  return /^[\t\n\r -~]+$/.test(text) ? text : undefined
}
