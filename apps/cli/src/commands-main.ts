/** Every command but the servers, which main.ts never sends here. */
import { interpretSchemas } from "@crosstalk/client/schemas"
import { ACTIONS } from "./actions.ts"

interpretSchemas()
import("./program.ts").then(({ run }) => run(process.argv, (name) => ACTIONS[name as keyof typeof ACTIONS]()))
