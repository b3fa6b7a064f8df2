import { rmSync } from "node:fs"
import { badInput, type RandomId, Refused, slug } from "@crosstalk/protocol"
import { replaceFile } from "../base/disk.ts"
import { checkoutOf, sharedFolderOf } from "../git/checkouts.ts"
import { Workspace } from "../git/workspace.ts"
import { forgetLater } from "../presence/forgetting.ts"
import {
  type AccountFolder,
  accountFolders,
  DEFAULT_ACCOUNT,
  firstAccount,
  furtherAccount,
} from "../store/account-folders.ts"
import { hasJoined, readMembership } from "../store/device.ts"
import { makePrivateFolder, PRIVATE_FILE } from "../store/files.ts"
import { homePath } from "../store/home.ts"
import { Account } from "./account.ts"
import type { AccountOptions } from "./assemble.ts"
import { addBinding, type Binding, bindingOf, readBindings } from "./bindings.ts"

const MAX_NAME_CHARS = 40

/** A home's accounts. This is the one place that chooses among them: all other code sees one home and one `Account`. */
export class Accounts {
  readonly #home: string

  constructor(home: string) {
    this.#home = home
  }

  all(): AccountFolder[] {
    return accountFolders(this.#home)
  }

  named(typed: string): AccountFolder {
    const found = this.#find(slug(typed))
    if (found) return found
    if (this.all().length === 0) throw new Refused({ code: "no_identity", home: this.#home })
    throw badInput(`You have no account of that name. You have: ${this.#names()}.`)
  }

  /** The account of the repository around `folder`, or else the first. It never falls back on any other. */
  at(folder: string): AccountFolder {
    const binding = this.#bindingAt(folder)
    const account = this.#accountOf(binding)
    if (binding && !account)
      throw badInput(
        `This repository is bound to the account ${binding.account}, which this machine has left, so it is on no relay. Run \`crosstalk use ACCOUNT\` to bind it to another. You have: ${this.#names() || "none"}.`,
      )
    if (!binding && !hasJoined(this.#home) && this.all().length > 0)
      throw badInput(
        `This machine has no first account, so this folder is on no relay. Run \`crosstalk use ACCOUNT\` in a repository, or add --as ACCOUNT to a command. You have: ${this.#names()}.`,
      )
    return account as AccountFolder
  }

  /** The account that the repository around `path` is on, if that is not `account`. Other paths are anyone's. */
  otherAccountAt(account: AccountFolder, path: string): string | undefined {
    const binding = this.#bindingAt(path)
    const home = binding ? this.#accountOf(binding)?.home : this.#home
    return home === account.home || !checkoutOf(path) ? undefined : (binding?.account ?? this.#first.name)
  }

  /** With several accounts: that of the repository around `path`, if it is on another relay than this one. */
  accountBeyond(relayId: RandomId, path: string): string | undefined {
    const account = this.all().length > 1 && checkoutOf(path) ? this.at(path) : undefined
    return account && readMembership(account.home)?.relayId !== relayId ? account.name : undefined
  }

  /** The account neither shows nor sends anything of another account's repository. */
  open(account: AccountFolder, options: Omit<AccountOptions, "home" | "otherAccountAt">): Account {
    return Account.open({
      ...options,
      home: account.home,
      otherAccountAt: (path) => this.otherAccountAt(account, path),
    })
  }

  /** Where a link for `relay` is to be used: in the named account, which may be new, or in that relay's. */
  toJoin(relay: string, typed: string | undefined): AccountFolder {
    const name = typed === undefined ? undefined : accountName(typed)
    const known = name ? this.#find(name) : this.all().find(({ home }) => readMembership(home)?.relay === relay)
    if (known) return known
    if (name && name !== DEFAULT_ACCOUNT && this.all().length > 0) return furtherAccount(this.#home, name)
    if (!hasJoined(this.#home)) this.#nameFirst(name)
    return this.#first
  }

  /** As `toJoin`, but a named account never becomes the first, which it is not where the code or phrase was made. */
  toLink(relay: string, typed: string | undefined): AccountFolder {
    const name = typed === undefined ? DEFAULT_ACCOUNT : accountName(typed)
    if (name === DEFAULT_ACCOUNT) return this.toJoin(relay, typed)
    return this.#find(name) ?? furtherAccount(this.#home, name)
  }

  /** Gives the account that the repository was on, if that now has it to forget at its next connection. */
  async bind(folder: string, account: AccountFolder): Promise<AccountFolder | undefined> {
    const checkout = checkoutOf(folder)
    const gitFolder = checkout && sharedFolderOf(checkout)
    if (!gitFolder) throw badInput("Run this inside the git repository that you want to bind to that account.")
    const membership = readMembership(account.home)
    if (!membership) throw new Refused({ code: "no_identity", home: account.home })
    const before = this.#accountOf(this.#bindingAt(folder))
    const { repo } = await new Workspace(folder).place()
    addBinding(this.#home, gitFolder, { account: account.name, relayId: membership.relayId })
    if (!before || before.home === account.home || !hasJoined(before.home) || !repo) return undefined
    forgetLater(before.home, repo)
    return before
  }

  get #first(): AccountFolder {
    return firstAccount(this.#home)
  }

  #find(name: string): AccountFolder | undefined {
    return this.all().find((each) => each.name === name || (name === DEFAULT_ACCOUNT && each.home === this.#home))
  }

  #names(): string {
    return this.all()
      .map(({ name }) => name)
      .join(", ")
  }

  #nameFirst(name: string | undefined): void {
    const path = homePath(this.#home, "accountName")
    if (!name) return void rmSync(path, { force: true })
    makePrivateFolder(this.#home)
    replaceFile(path, name, { mode: PRIVATE_FILE })
  }

  #bindingAt(path: string): Binding | undefined {
    const bindings = readBindings(this.#home)
    const checkout = bindings.size > 0 && checkoutOf(path)
    return checkout ? bindingOf(bindings, checkout) : undefined
  }

  /** Undefined if the binding's account has been left. */
  #accountOf(binding: Binding | undefined): AccountFolder | undefined {
    if (!binding) return this.#first
    return this.all().find(
      ({ name, home }) => name === binding.account && readMembership(home)?.relayId === binding.relayId,
    )
  }
}

function accountName(typed: string): string {
  const name = slug(typed)
  if (name && name.length <= MAX_NAME_CHARS) return name
  throw badInput(`An account's name needs from 1 to ${MAX_NAME_CHARS} Latin letters or digits.`)
}
