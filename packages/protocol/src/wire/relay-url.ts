import { badInput } from "./refusal.ts"

/** The path of a relay's URL. It goes into links, which are pasted into shells, so it holds nothing for one to run. */
export const RELAY_PATH = /(?:\/[\w.~-]+)*/
const WHOLE_PATH = new RegExp(`^(${RELAY_PATH.source})/*$`)

/** The one spelling that links carry and logins sign: the origin, and any path, with no slash at the end. */
export function relayUrlOf({ origin, pathname }: URL): string {
  return origin + (WHOLE_PATH.exec(pathname)?.[1] ?? "")
}

/** A relay's address as people type it. `source` names it in the error. */
export function parseRelayUrl(typed: string, source: string): string {
  const url = URL.parse(typed.trim())
  const isLink = url?.hash && url.pathname !== "/"
  if (!url || !/^https?:$/.test(url.protocol) || !WHOLE_PATH.test(url.pathname) || isLink) {
    throw badInput(
      `${source} must be an http or https address, such as https://relay.example.com or https://example.com/crosstalk. A path can hold only letters, digits and . _ ~ -`,
    )
  }
  return relayUrlOf(url)
}

export function isLoopback(url: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname)
}
