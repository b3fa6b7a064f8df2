import type * as Opaque from "@serenity-kit/opaque"

/**
 * Starting this library costs a session 8 MiB, and few ever pair. An `import()` would need a file that an upgrade may
 * have deleted by then. The bundler keeps what a `require` names in the same file, and runs it at the first call.
 */
export = async function loadOpaque(): Promise<typeof Opaque> {
  const opaque: typeof Opaque = require("@serenity-kit/opaque")
  await opaque.ready
  return opaque
}
