export const PLUGIN = "crosstalk"
export const MARKETPLACE = "crosstalk"
export const SERVER = "crosstalk"

export const PLUGIN_ID = `${PLUGIN}@${MARKETPLACE}`
export const SKILL = `${PLUGIN}:messaging`

/** How Claude Code names our tools to the model and to hooks. */
export const TOOL_PREFIX = `mcp__plugin_${PLUGIN}_${SERVER}__`

/** Typed as `/crosstalk:NAME`, and answered by a hook with no model turn. */
export const SLASH_COMMANDS = ["join", "pair", "invite", "accept", "mute", "unmute", "focus", "peers"] as const
