import { totalmem } from "node:os"
import { MIB } from "@crosstalk/protocol"

/** PostgreSQL then runs as V8's quick compiler left it. */
export const NEVER_OPTIMISE = "--no-wasm-tier-up --no-wasm-dynamic-tiering"

/** Node 24 takes 500 MiB for half a second to optimise one function, and has no way to leave one out. */
const OPTIMISE_FROM_BYTES = 1536 * MIB

/** How V8 is to compile PostgreSQL on this machine, or in this container. */
export function wasmFlags(): string {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY)
  // It optimises the hot parts in the background. Four threads of that take 70 MiB more than one, and the cores.
  return memory < OPTIMISE_FROM_BYTES ? NEVER_OPTIMISE : "--wasm-num-compilation-tasks=1"
}
