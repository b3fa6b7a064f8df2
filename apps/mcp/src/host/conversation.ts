import { type Client, type Registration, Registrations } from "@crosstalk/client"

/** Ties what a session registered as to the host's conversation, whose id changes at `/clear` and returns at `--resume`. */
export class Conversation {
  #id: string | undefined
  #registered = false

  async register(client: Client, registration: Registration): Promise<void> {
    await client.session?.register(registration)
    this.#registered = true
    if (this.#id) new Registrations(client.home).keep(this.#id, client.profile)
  }

  async became(client: Client, id: string | undefined): Promise<void> {
    if (!id || id === this.#id) return
    this.#id = id
    const registrations = new Registrations(client.home)
    if (this.#registered) return registrations.keep(id, client.profile)
    const earlier = registrations.of(id)
    if (earlier) await this.register(client, earlier)
  }
}
