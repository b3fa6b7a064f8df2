import { isLoopback, Refused } from "@crosstalk/protocol"
import type { HttpsProxyAgent } from "https-proxy-agent"
import { getProxyForUrl } from "proxy-from-env"
import { trustFor } from "./certificates.ts"
import { proxyRemedy } from "./obstacles.ts"

/** A WebSocket needs a CONNECT tunnel even to a plain `http` relay, so HTTPS_PROXY comes first for both. */
export async function proxyAgentFor(relay: string): Promise<HttpsProxyAgent<string> | undefined> {
  // A proxy would take a loopback address for its own.
  const proxy = !isLoopback(relay) && (getProxyForUrl(relay.replace(/^http:/, "https:")) || getProxyForUrl(relay))
  if (!proxy) return undefined
  if (!URL.canParse(proxy))
    throw new Refused({
      code: "unreachable",
      relay,
      cause: "your HTTPS_PROXY is not a URL",
      step: "proxy",
      remedy: proxyRemedy(relay),
    })
  const { HttpsProxyAgent } = await import("https-proxy-agent")
  return new HttpsProxyAgent(proxy, trustFor(proxy))
}
