import manifest from "../../../../package.json" with { type: "json" }

export const PACKAGE_NAME: string = manifest.name
export const VERSION: string = manifest.version

/** Compares the numbers in each, from the left: above zero if `one` is later. A collator would take 4 ms to start. */
export function compareVersions(one: string, other: string): number {
  const [ones, others] = [one.match(/\d+/g) ?? [], other.match(/\d+/g) ?? []]
  const differences = ones.map((number, index) => Number(number) - Number(others[index] ?? -1))
  return differences.find((difference) => difference !== 0) ?? ones.length - others.length
}
