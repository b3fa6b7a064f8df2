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
  const columns = Object.entries(COLUMNS).filter(([, cell]) => figures.some(cell))
  const rows = figures.map((figure) => columns.map(([, cell]) => cell(figure) ?? ""))
  return [
    Object.entries(versions)
      .map((entry) => entry.join(" "))
      .join(", "),
    `${system}, ${cpu}, ${cores} cores, ${memoryGiB} GiB, load ${loadAtStart.toFixed(2)} at the start`,
    "",
    ...table(
      columns.map(([title]) => title),
      rows,
    ),
    "",
    ...notes,
  ].join("\n")
}

const rounded = (number: number): string =>
  number.toLocaleString("en", { maximumFractionDigits: number < 10 ? 2 : number < 100 ? 1 : 0 })

/** A column in which no figure has anything is left out. */
const COLUMNS: Record<string, (figure: Figure) => string | undefined> = {
  Measure: ({ name }) => name,
  On: ({ on }) => on,
  Result: ({ value, unit }) => `${rounded(value)} ${unit}`,
  Samples: ({ samples }) => samples?.toString(),
  "Older release": ({ older, unit }) => older && `${rounded(older.value)} ${unit}`,
  Ratio: ({ older }) => older && `${rounded(older.ratio)} ×`,
  "Stated baseline": ({ statedBaseline: stated, unit }) => stated && `${stated.peer} ${rounded(stated.value)} ${unit}`,
}

/** Markdown, padded so that it also reads well in a terminal. */
function table(head: string[], rows: string[][]): string[] {
  const widths = head.map((title, column) => Math.max(title.length, ...rows.map((cells) => cells[column]?.length ?? 0)))
  const line = (cells: string[]): string =>
    `| ${widths.map((width, column) => cells[column]?.padEnd(width)).join(" | ")} |`
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line)
}
