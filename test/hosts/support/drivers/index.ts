import type { HostId } from "../release.ts"
import { claude } from "./claude.ts"
import { codex } from "./codex.ts"
import { copilot } from "./copilot.ts"
import type { Driver } from "./driver.ts"
import { gemini } from "./gemini.ts"
import { opencode } from "./opencode.ts"

export const DRIVERS: Record<HostId, Driver> = { claude, codex, opencode, copilot, gemini }
