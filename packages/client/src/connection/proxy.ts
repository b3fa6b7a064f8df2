import type { Agent } from "node:http"
import { Refused } from "@crosstalk/protocol"
import { getProxyForUrl } from "proxy-from-env"
import { lazy } from "../base/lazy.ts"

const loadAgent = lazy(() => import("https-proxy-agent"))

const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/

/** A WebSocket needs a CONNECT tunnel even to a plain `http` relay, so HTTPS_PROXY comes first for both. */
export async function proxyAgentFor(relay: string): Promise<Agent | undefined> {
  const proxy = getProxyForUrl(relay.replace(/^http:/, "https:")) || getProxyForUrl(relay)
  if (!proxy) return undefined
  if (!URL.canParse(proxy)) throw new Refused({ code: "unreachable", relay, cause: "your HTTPS_PROXY is not a URL" })
  const { HttpsProxyAgent } = await loadAgent()
  return new HttpsProxyAgent(proxy)
}

/** An error's code, where it has one: its message can quote what a server sent. */
export function networkCause(error: Error, proxied: boolean): string {
  const cause = "code" in error ? String(error.code) : error.message
  if (UNKNOWN_AUTHORITY.test(cause)) return `${cause}; NODE_EXTRA_CA_CERTS names a private certificate authority`
  return proxied ? `${cause}, through your proxy; NO_PROXY exempts a host` : cause
}
