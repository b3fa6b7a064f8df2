import { onTestFinished } from "vitest"
import { Machine, stopAll } from "../support/machine.ts"
import type { Person } from "../support/person.ts"

/** The built command, in this person's home or, with nobody, in an empty one. */
export function machineOf(person?: Person, folder?: string): Machine {
  const machine = new Machine(undefined, folder)
  if (person) machine.env.CROSSTALK_HOME = person.home
  onTestFinished(stopAll)
  return machine
}
