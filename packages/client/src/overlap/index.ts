export { compare } from "./compare.ts"
export { footprintOf, Hashes } from "./footprint.ts"
export { type Work, workIn, workOf } from "./work.ts"
