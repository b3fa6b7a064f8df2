/** Why a socket to the relay did not open, and the likely fix. A model reads these, so none quotes what a server sent. */
import type { IncomingMessage } from "node:http"
import type { Refusal } from "@crosstalk/protocol"
import { READS_SYSTEM_CERTIFICATES } from "./certificates.ts"

export type Obstacle = Omit<Extract<Refusal, { code: "unreachable" }>, "code" | "relay">

const TLS_FAILURE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|ERR_TLS|ERR_SSL|EPROTO/
const KNOWN_SERVERS =
  /nginx|openresty|caddy|apache|haproxy|traefik|envoy|cloudflare|cloudfront|awselb|microsoft-iis|squid|tinyproxy|zscaler/i

export function proxyRemedy(relay: string): string {
  return `Correct HTTPS_PROXY, or go round it with NO_PROXY=${new URL(relay).hostname}. If both are right, check that the relay is running.`
}

export function connectionFailed(error: Error, relay: string, proxied: boolean): Obstacle {
  const cause = "code" in error ? String(error.code) : error.message
  if (TLS_FAILURE.test(cause)) return { cause, step: "tls", remedy: tlsRemedy(cause) }
  return proxied ? { cause: `${cause}, through your proxy`, step: "proxy", remedy: proxyRemedy(relay) } : { cause }
}

/** The user's own proxy would not make a tunnel. */
export function tunnelRefused(status: number, relay: string): Obstacle {
  const remedy =
    status === 401 || status === 407
      ? "It wants a login: put one in HTTPS_PROXY, as http://USER:PASSWORD@HOST:PORT."
      : status === 403
        ? `Ask its admin to allow CONNECT to ${new URL(relay).host}, or go round it with NO_PROXY=${new URL(relay).hostname}.`
        : proxyRemedy(relay)
  return { cause: `your proxy answered HTTP ${status}`, step: "proxy", remedy }
}

/** Something answered the WebSocket's request as it would a browser's. */
export function upgradeRefused({ statusCode = 0, headers }: IncomingMessage): Obstacle {
  if (statusCode === 426)
    return {
      cause: "HTTP 426: a proxy dropped the WebSocket upgrade",
      step: "http",
      remedy:
        "The proxy in front of the relay must use HTTP/1.1 and pass the Upgrade and Connection headers. If others can connect, it is your own network that blocks WebSockets.",
    }
  const server = KNOWN_SERVERS.exec(String(headers.server))?.[0] ?? "a web server"
  return {
    cause: `${server} answered HTTP ${statusCode} in the relay's place`,
    step: "http",
    remedy: httpRemedy(statusCode),
  }
}

function httpRemedy(status: number): string {
  if (status >= 500)
    return "That is likely a proxy that cannot reach the relay. Its operator should check that the relay is running, and the address that the proxy has for it."
  if (status === 429) return "A proxy is limiting your requests. Try again later."
  if ([401, 403, 407].includes(status))
    return "A proxy wants a login, or blocks this machine or WebSockets. Its operator must let the relay's address through, since the relay checks each login itself."
  if (status === 404)
    return "Check the path in that address. The proxy must send it to the relay, and CROSSTALK_PUBLIC_URL must include it."
  if (status >= 400) return "Check whether the address needs https, and that any proxy on the way passes WebSockets."
  if (status >= 300)
    return "That redirect may be to https, to a new address (`crosstalk reconnect URL` follows a move) or to a sign-in page, from which the relay must be exempt."
  return "That is a web page, such as a network's sign-in page or another site. Open the address in a browser to see which."
}

function tlsRemedy(code: string): string {
  if (/EXPIRED|NOT_YET/.test(code))
    return "Check this machine's date. If it is right, the relay's operator must renew the certificate."
  if (/ALTNAME|EPROTO|ERR_SSL/.test(code))
    return "The relay's operator must serve https at that address, with a certificate for that name."
  const orSystem = READS_SYSTEM_CERTIFICATES
    ? "add it to the system's certificates"
    : "use Node 22.15 or later, which trusts the system's certificates"
  return `If your company signs its own certificates, set NODE_EXTRA_CA_CERTS to the PEM file of its authority, or ${orSystem}.`
}
