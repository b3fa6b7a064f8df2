export {
  type Command,
  type HeadlessRun,
  type RunHeadless,
  runStandIn,
  type StandInJob,
  type StandInResult,
} from "./stand-in/run.ts"
export { RunFolder } from "./stand-in/run-folder.ts"
export { StandInTools } from "./stand-in/tools.ts"
