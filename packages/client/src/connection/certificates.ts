import tls, { type SecureContext } from "node:tls"

/** Node has this from 22.15 on. */
const { getCACertificates } = tls as { getCACertificates?(store: "default" | "bundled" | "system"): string[] }

export const READS_SYSTEM_CERTIFICATES = getCACertificates !== undefined

let trusted: SecureContext | undefined

/** Node's authorities, NODE_EXTRA_CA_CERTS, and the system's, where a company installs its own. */
export function trustFor(url: string): { secureContext?: SecureContext } {
  if (!getCACertificates || !/^https:/i.test(url)) return {}
  trusted ??= tls.createSecureContext({
    ca: [...new Set((["default", "bundled", "system"] as const).flatMap((store) => getCACertificates(store)))],
  })
  return { secureContext: trusted }
}
