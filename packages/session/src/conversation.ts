import { type Account, type Registration, Registrations } from "@crosstalk/client"

/** Ties what a session registered as to the host's conversation, whose id changes at `/clear` and returns at a resume. */
export class Conversation {
  #id: string | undefined
  /** Only what was registered: what the environment set belongs to the process. */
  #registered: Registration | undefined

  async register(account: Account, registration: Registration): Promise<void> {
    await account.session?.register(registration)
    this.#registered = { ...this.#registered, ...registration }
    if (this.#id) new Registrations(account.home).keep(this.#id, this.#registered)
  }

  async became(account: Account, id: string | undefined): Promise<void> {
    if (!id || id === this.#id) return
    this.#id = id
    const registrations = new Registrations(account.home)
    const earlier = registrations.of(id)
    if (!earlier) return this.#registered && registrations.keep(id, this.#registered)
    this.#registered = earlier
    const { settings } = account.profile
    const restored = (what: "role" | "project"): string | undefined => settings[what] ?? earlier[what] ?? "none"
    // The name is registered separately, since it may be taken and the project must apply even then.
    await account.session?.register({ role: restored("role"), project: restored("project") })
    if (earlier.name && !settings.name) await account.session?.register({ name: earlier.name })
  }
}
