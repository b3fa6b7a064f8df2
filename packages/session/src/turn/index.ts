/** The part of a session that works from its journal alone, and loads quickly. */

export { type Endpoint, findEndpoints, writeEndpoint } from "./endpoints.ts"
export { judgeCall, type Prompt, recordPrompt } from "./events.ts"
export { guard, type ToolCall, type Verdict } from "./guard.ts"
export { GUARDED, Journal, runFolder } from "./journal.ts"
export { isGuarded } from "./state.ts"
