import { badInput } from "./refusal.ts"

/** A relay's address as people type it, reduced to the origin that logins sign. `source` names it in the error. */
export function parseOrigin(typed: string, source: string): string {
  const url = URL.parse(typed.trim())
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname !== "/") {
    throw badInput(`${source} must be an http or https address with no path, such as https://relay.example.com.`)
  }
  return url.origin
}

export function isLoopback(origin: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(origin).hostname)
}
