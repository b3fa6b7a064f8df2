export const PLUGIN = "crosstalk"
export const MARKETPLACE = "crosstalk"
export const SERVER = "crosstalk"

export const PLUGIN_ID = `${PLUGIN}@${MARKETPLACE}`
export const SKILL = `${PLUGIN}:messaging`

/** How Claude Code names our tools to the model and to hooks. */
export const TOOL_PREFIX = `mcp__plugin_${PLUGIN}_${SERVER}__`
