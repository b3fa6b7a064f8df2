/** The name of the plugin, of its marketplace and of its server. */
export const NAME = "crosstalk"
export const PLUGIN_ID = `${NAME}@${NAME}`
