import type { Conditions } from "./conditions.ts"
import type { Figure } from "./measure.ts"

export interface Result extends Figure {
  measure: string
}

export interface Report extends Conditions {
  quick: boolean
  notes: string[]
  figures: Result[]
}

export function showReport({ versions, hardware, notes, figures }: Report): string {
  const { system, cpu, cores, memoryGiB, loadAtStart } = hardware
  return [
    Object.entries(versions)
      .map((entry) => entry.join(" "))
      .join(", "),
    `${system}, ${cpu}, ${cores} cores, ${memoryGiB} GiB, load ${loadAtStart.toFixed(2)} at the start`,
    "",
    ...table(["Measure", "On", "Result", "Samples", "Target", "Stated baseline"], figures.map(row)),
    "",
    ...notes,
  ].join("\n")
}

function row({ name, on = "", value, unit, samples, atMost, atLeast, statedBaseline }: Result): string[] {
  const amount = (number: number): string =>
    `${number.toLocaleString("en", { maximumFractionDigits: number < 10 ? 2 : number < 100 ? 1 : 0 })} ${unit}`
  const verdict = (met: boolean): string => (met ? "met" : "MISSED")
  return [
    name,
    on,
    amount(value),
    String(samples ?? ""),
    (atMost ? `≤ ${amount(atMost)}: ${verdict(value <= atMost)}` : "") +
      (atLeast ? `≥ ${amount(atLeast)}: ${verdict(value >= atLeast)}` : ""),
    statedBaseline ? `${statedBaseline.peer} ${amount(statedBaseline.value)}` : "",
  ]
}

/** Markdown, padded so that it also reads well in a terminal. */
function table(head: string[], rows: string[][]): string[] {
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((cells) => cells[column]?.length ?? 0)))
  const line = (cells: string[]): string =>
    `| ${widths.map((width, column) => cells[column]?.padEnd(width)).join(" | ")} |`
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line)
}
