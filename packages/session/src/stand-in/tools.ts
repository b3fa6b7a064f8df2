import { harmless, oneLine, pathInside, plural, realPathOf, shortened, size } from "@crosstalk/client"
import { badInput } from "@crosstalk/protocol"
import { explain, freshFence } from "@crosstalk/text"
import * as z from "zod"
import { History } from "./history.ts"
import { clipped, linesOf, PAGE_CHARS, pageOf, prosePage, showPage, textOf } from "./page.ts"
import { type Listing, Project } from "./project.ts"
import type { RunFolder, StandInJob } from "./run-folder.ts"
import { search } from "./search.ts"

const LOG_PAGE_COMMITS = 30
const OVERVIEW_COMMITS = 5
const OVERVIEW_PART_CHARS = 2500
/** A listing with more files than this shows folders instead. */
const MAX_FLAT_FILES = 100
const MAX_ERROR_CHARS = 1000
const INCOMPLETE = "[There are too many folders to look in them all. Name a path.]"

const whole = z.coerce.number().int()
const from = whole.min(1).optional().describe("The line to start at, from 1")
const path = z.string().optional().describe("Only this file or folder, from the project's root")
const name = z.string().optional().describe("Only files whose path contains this text, such as .sql or retry")

const CATALOGUE = {
  question: {
    description: "The question that you are to answer, its slices, and an overview of the repository. Call it first.",
    input: z.object({ from }),
  },
  slice: {
    description: "A slice (an attachment) of the question that `question` did not show whole.",
    input: z.object({ number: whole.min(1), from }),
  },
  turns: {
    description: "The owner's recent conversation with their coding agent: what they work on, and why. It is private.",
    input: z.object({ from: from.describe("The line to start at, from 1. Without it you get the latest part") }),
  },
  list: {
    description: "Lists the project's files, untracked ones included.",
    input: z.object({ path, name, from }),
  },
  search: {
    description:
      "Searches the files as they are now. Gives each matching line with its number and the lines around it.",
    input: z.object({
      pattern: z.string().describe("A JavaScript regular expression. It ignores case unless it has a capital"),
      path,
      name,
    }),
  },
  read: {
    description: "Reads a file as it is now, with line numbers.",
    input: z.object({ path: z.string().describe("From the project's root"), from, lines: whole.min(1).optional() }),
  },
  log: {
    description: "Lists the commits of HEAD and the remotes' branches, newest first.",
    input: z.object({
      revision: z.string().optional().describe("Only the history of this, such as HEAD or origin/main"),
      path,
      message: z.string().optional().describe("Only commits whose message contains this text"),
      skip: whole.min(0).optional(),
    }),
  },
  changes: {
    description: "Shows what is being changed now and is not yet committed, or one commit's message and changes.",
    input: z.object({
      commit: z.string().optional().describe("Show this commit instead"),
      since: z
        .string()
        .optional()
        .describe("Also include what HEAD has committed since it left this, such as origin/main"),
      path,
      from,
    }),
  },
  pass: {
    description:
      "Passes the question on to the owner, and ends your run. Use it if you cannot tell, or it is for them.",
    input: z.object({}),
  },
}

type ToolName = keyof typeof CATALOGUE
type Input<Name extends ToolName> = z.infer<(typeof CATALOGUE)[Name]["input"]>
type Handlers = { [Name in ToolName]: (input: Input<Name>) => string | Promise<string> }

/** All that a stand-in's model can do. */
export class StandInTools {
  readonly #job: StandInJob
  readonly #marks: Pick<RunFolder, "mark">
  readonly #fence = freshFence()

  constructor(job: StandInJob, marks: Pick<RunFolder, "mark">) {
    this.#job = job
    this.#marks = marks
  }

  list(): {
    name: string
    description: string
    inputSchema: { type: "object" }
    annotations: { readOnlyHint: true }
  }[] {
    return Object.entries(CATALOGUE).map(([name, { description, input }]) => {
      const { properties, required } = z.toJSONSchema(input, {
        override: ({ jsonSchema }) => delete jsonSchema.maximum,
      })
      const inputSchema = { type: "object", properties, required } as const
      return { name, description, inputSchema, annotations: { readOnlyHint: true } }
    })
  }

  async call(name: string, args: unknown): Promise<{ text: string; isError?: boolean }> {
    try {
      if (!Object.hasOwn(CATALOGUE, name))
        throw badInput(`No such tool. There are: ${Object.keys(CATALOGUE).join(", ")}.`)
      // Models often fill an optional parameter with null or "".
      const given = Object.entries(args ?? {}).filter(([, value]) => value !== null && value !== "")
      const { data, error } = CATALOGUE[name as ToolName].input.safeParse(Object.fromEntries(given))
      if (error) throw badInput(z.prettifyError(error))
      return { text: await this.#handlers[name as ToolName](data as never) }
    } catch (error) {
      return { text: shortened(oneLine(explain(error)), MAX_ERROR_CHARS), isError: true }
    }
  }

  readonly #handlers: Handlers = {
    question: async ({ from = 1 }) => {
      const { text, more } = prosePage(this.#job.question, { from })
      const parts = [...this.#fence.caution, `${this.#job.asker} asks:`, this.#fence.quote(text)]
      if (more) return [...parts, more, "Read the whole question before you answer."].join("\n")
      const slices = this.#slices(PAGE_CHARS - text.length)
      const overview = await this.#overview().catch((error: Error) => `The project cannot be read: ${explain(error)}`)
      this.#marks.mark("question-read")
      return [...parts, ...slices, "", overview].join("\n")
    },
    slice: ({ number, from }) => {
      const slice = this.#job.slices[number - 1]
      if (!slice) throw badInput(`The question has ${plural(this.#job.slices.length, "slice")}.`)
      const { text, more = "" } = prosePage(textOf(slice.data) ?? "(binary, so not shown)", { from })
      return [...this.#fence.caution, this.#fence.quote(text), more].join("\n").trimEnd()
    },
    turns: ({ from }) => {
      const { turns } = this.#job
      if (!turns) return "This session has no turns to show."
      if (from === undefined && turns.length > PAGE_CHARS) return latestOf(turns)
      const { text, more = "" } = prosePage(turns, { from })
      return `${text}\n${more}`.trimEnd()
    },
    list: async ({ path, name, from }) => {
      const project = await this.#project()
      const { paths, complete } = named(await project.list(path), name)
      const lines = name ? paths : folded(paths, project.inside(path))
      return [showPage(lines, { from }) || "No files.", ...(complete ? [] : [INCOMPLETE])].join("\n")
    },
    search: async ({ pattern, path, name }) => {
      const project = await this.#project()
      const { paths, complete } = named(await project.list(path), name)
      return [await search(project, paths, pattern), ...(complete ? [] : [INCOMPLETE])].join("\n")
    },
    read: async ({ path: typed, from, lines: maxLines }) => {
      const { path, text } = await (await this.#project()).read(typed)
      const page = showPage(linesOf(text), { from, maxLines, show: (line, number) => `${number}: ${clipped(line)}` })
      return `${clipped(path)}\n${page || "(empty)"}`
    },
    log: async ({ skip = 0, ...query }) => {
      const commits = await new History(await this.#project()).log({ ...query, skip, count: LOG_PAGE_COMMITS + 1 })
      const { text, more } = pageOf(commits, { maxLines: LOG_PAGE_COMMITS })
      return more ? `${text}\n[For older commits, use skip=${skip + linesOf(text).length}.]` : text || "No commits."
    },
    changes: async ({ commit, since, path, from }) => {
      if (commit && since) throw badInput("Give commit or since, not both.")
      const history = new History(await this.#project())
      const lines = await (commit ? history.commit(commit, path) : history.uncommitted({ since, path, patch: true }))
      return showPage(lines, { from }) || "No changes."
    },
    pass: () => {
      this.#marks.mark("passed")
      return "Passed on. Write nothing more."
    },
  }

  #project(): Promise<Project> {
    return Project.around(this.#job.folder)
  }

  /** Each slice that fits in `maxChars` is shown whole, which saves a round trip. A label is the peer's words too. */
  #slices(maxChars: number): string[] {
    let left = maxChars
    return this.#job.slices.map(({ label, data }, index) => {
      const text = data.length <= left ? textOf(data) : undefined
      const withText = text === undefined ? undefined : this.#fence.quote(`${oneLine(label)}\n${text}`)
      if (withText === undefined || withText.length > left)
        return `Slice ${index + 1} (${size(data.length)}) is not shown; call slice for it. Its label:\n${this.#fence.quote(shortened(oneLine(label), 200))}`
      left -= withText.length
      return `Slice ${index + 1}, under its label:\n${withText}`
    })
  }

  /** What a model would otherwise spend its second round trip on. */
  async #overview(): Promise<string> {
    const project = await this.#project()
    const part = (title: string, tool: ToolName, lines: string[]): string => {
      const { text, more } = pageOf(lines, { maxChars: OVERVIEW_PART_CHARS })
      return `${title}:\n${text || "(none)"}${more ? `\n[Call ${tool} for the rest.]` : ""}`
    }
    const { owner, folder } = this.#job
    const where = pathInside(project.root, realPathOf(folder) ?? project.root)
    const place = `${owner}'s session works in ${where ? `${clipped(where)}/` : "the project's root"}.`
    const files = async (): Promise<string> => part("Files", "list", folded((await project.list()).paths, ""))
    if (!project.isRepository) return `${place} It is not a git repository.\n\n${await files()}`
    const history = new History(project)
    const parts = await Promise.all([
      history.branch().then((branch) => `${place} ${branch}`),
      history.log({ count: OVERVIEW_COMMITS }).then((lines) => part("Latest commits", "log", lines)),
      history.uncommitted({ patch: false }).then((lines) => part("Uncommitted", "changes", lines)),
      files(),
    ])
    return parts.join("\n\n")
  }
}

function latestOf(turns: string): string {
  const latest = harmless(turns)
    .slice(-PAGE_CHARS)
    .replace(/^[\udc00-\udfff]/, "")
  return `[This is the latest part. For the earlier ones, use from=1.]\n…${latest}`
}

function named({ paths, complete }: Listing, name = ""): Listing {
  const wanted = name
    .trim()
    .replace(/^[*/]*\*/, "")
    .toLowerCase()
  return { paths: paths.filter((path) => path.toLowerCase().includes(wanted)), complete }
}

/** A long listing becomes the entries directly in `under`, with the number of files in each folder. */
function folded(paths: string[], under: string): string[] {
  if (paths.length <= MAX_FLAT_FILES) return paths
  const counts = new Map<string, number>()
  for (const path of paths) {
    const slash = path.indexOf("/", under.length + 1)
    const entry = slash < 0 ? path : path.slice(0, slash + 1)
    counts.set(entry, (counts.get(entry) ?? 0) + 1)
  }
  return [...counts].map(([entry, count]) => (entry.endsWith("/") ? `${entry} (${plural(count, "file")})` : entry))
}
