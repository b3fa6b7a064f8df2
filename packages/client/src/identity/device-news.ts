import { currentDevices, type Person, slug } from "@crosstalk/protocol"

/** A line for the human about each device that their log has gained. */
export function deviceNews(before: Person, now: Person): string[] {
  return currentDevices(now)
    .filter(({ id }) => !before.devices.has(id))
    .map(({ name, recovery, addedBy = "" }) => {
      const adder = now.devices.get(addedBy)
      const undo = (device = ""): string => `If that was not you: crosstalk device remove ${slug(device)}`
      const renew = ", then crosstalk recovery"
      if (recovery) return `A new recovery phrase was made on ${slug(adder?.name ?? "")}. ${undo(adder?.name)}${renew}`
      if (adder?.recovery) return `The device ${slug(name)} was added with your recovery phrase. ${undo(name)}${renew}`
      return `The device ${slug(name)} was linked to your identity. ${undo(name)}`
    })
}
