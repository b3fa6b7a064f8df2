import { hosted } from "../hosted/launch.ts"

/** A stand-in and `doctor`, which both run Claude Code. */
export const plugin = hosted("plugin", () => ["claude"])
