/** Follows the Dockerfile without Docker: each stage is a scratch folder, and the machine's Node stands in for the base. */
import { exec } from "node:child_process"
import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { promisify } from "node:util"
import { DockerfileParser } from "dockerfile-ast"
import { CHECKOUT } from "./machine.ts"
import { installerEnv } from "./npm.ts"
import { git, scratchFolder } from "./scratch.ts"

export const DOCKERFILE = readFileSync(join(CHECKOUT, "Dockerfile"), "utf8")

export interface Image {
  root: string
  workdir: string
  env: Record<string, string>
  /** In exec form, by instruction. */
  commands: Record<string, string[]>
}

export async function buildImage(): Promise<Image> {
  const context = buildContext()
  const stages = new Map<string, Image>()
  let stage: Image
  for (const instruction of DockerfileParser.parse(DOCKERFILE).getInstructions()) {
    const keyword = instruction.getKeyword()
    const text = instruction.getTextContent().slice(keyword.length).trim()
    const words = text.split(/\s+/)
    if (keyword === "FROM") {
      const root = scratchFolder("stage")
      stage = { root, workdir: root, env: { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` }, commands: {} }
      stages.set(words[2], stage)
    } else if (keyword === "WORKDIR") {
      stage.workdir = join(stage.root, text)
      mkdirSync(stage.workdir, { recursive: true })
    } else if (keyword === "COPY") {
      const from = /^--from=(\w+)/.exec(text)?.[1]
      const [source, target] = words.slice(-2)
      cpSync(join(from ? stages.get(from).root : context, source), join(stage.workdir, target), { recursive: true })
    } else if (keyword === "RUN") {
      await promisify(exec)(text, { cwd: stage.workdir, env: installerEnv() })
    } else if (keyword === "ENV") {
      for (const [name, value] of words.map((word) => word.split("=")))
        stage.env[name] = value.replace(/^\//, `${stage.root}/`).replace(/\$(\w+)/, (_, other) => stage.env[other])
    } else if (["ENTRYPOINT", "CMD", "HEALTHCHECK"].includes(keyword)) {
      stage.commands[keyword] = JSON.parse(text.slice(text.indexOf("[")))
    } else if (!["USER", "EXPOSE"].includes(keyword)) {
      throw new Error(`The test cannot follow ${keyword}.`)
    }
  }
  return stage
}

/** The checkout's files that .dockerignore lets through. It is a list of exceptions to `*`. */
function buildContext(): string {
  const allowed = readFileSync(join(CHECKOUT, ".dockerignore"), "utf8").match(/(?<=^!).+/gm)
  const context = scratchFolder("context")
  const files = git(CHECKOUT, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...allowed)
  for (const file of files.split("\0").filter((each) => each && existsSync(join(CHECKOUT, each))))
    cpSync(join(CHECKOUT, file), join(context, file))
  return context
}
