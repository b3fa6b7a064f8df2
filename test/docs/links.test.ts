import { execFileSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import Slugger from "github-slugger"
import { expect, test } from "vitest"
import { CHECKOUT } from "../support/machine.ts"

const pages = execFileSync("git", ["ls-files", "*.md"], { cwd: CHECKOUT, encoding: "utf8" }).trim().split("\n")

function proseOf(page: string): string {
  return readFileSync(join(CHECKOUT, page), "utf8").replace(/^(`{3,})[\s\S]*?^\1$/gm, "")
}

function anchorsOf(page: string): string[] {
  const slugger = new Slugger()
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading = ""]) => slugger.slug(heading))
}

function linksOf(page: string): { file: string; anchor?: string; link: string }[] {
  return [...proseOf(page).matchAll(/\]\((?!https?:)(([^)#]*)(?:#([^)]*))?)\)/g)].map(([, link, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
    link: `${page}: ${link}`,
  }))
}

test("every link leads to a file, and to a heading in it", () => {
  const broken = pages
    .flatMap(linksOf)
    .filter(({ file, anchor }) => !existsSync(join(CHECKOUT, file)) || (anchor && !anchorsOf(file).includes(anchor)))
  expect(broken.map(({ link }) => link)).toEqual([])
})

test("the README leads to every page of the manual", () => {
  const manual = pages.filter((page) => page.startsWith("docs/"))
  expect(linksOf("README.md").map(({ file }) => file)).toEqual(expect.arrayContaining(manual))
})
