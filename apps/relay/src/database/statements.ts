import {
  type messages,
  type PGlite,
  parse,
  protocol,
  type QueryOptions,
  type Results,
  type Transaction,
  types,
} from "@electric-sql/pglite"

const { serialize } = protocol

/** A multi-row insert has a different text for each row count, and is not worth caching. */
const MAX_KEPT_PARAMS = 32

interface Described {
  name: string
  paramTypes: number[]
  columns: messages.BackendMessage[]
}

/** PGlite's `query` parses and plans at every call. This does so once for each text, by speaking the wire protocol to it. */
export class Statements {
  readonly #client: PGlite
  readonly #described = new Map<string, Described>()

  constructor(client: PGlite) {
    this.#client = client
  }

  query<Row>(text: string, params: unknown[] = [], options?: QueryOptions): Promise<Results<Row>> {
    if (params.length > MAX_KEPT_PARAMS) return this.#client.query(text, params, options)
    return this.#client._runExclusiveTransaction(() => this.#run(text, params, options))
  }

  transaction<Value>(work: (tx: Transaction) => Promise<Value>): Promise<Value> {
    return this.#client.transaction((tx) => {
      // Here, a text with no parameters is mostly run once, as a migration's is.
      const query: Transaction["query"] = (text, params = [], options) =>
        tx.closed || params.length === 0 || params.length > MAX_KEPT_PARAMS
          ? tx.query(text, params, options)
          : this.#client._runExclusiveQuery(() => this.#run(text, params, options))
      return work({ ...tx, query })
    })
  }

  async #run<Row>(text: string, params: unknown[], options: QueryOptions | undefined): Promise<Results<Row>> {
    const { serializers, parsers } = this.#client
    const { name, paramTypes, columns } = this.#described.get(text) ?? (await this.#describe(text))
    const values = params.map((param, index) => {
      if (param === null || param === undefined) return null
      // Bytes are bound as they are, in the binary format.
      if (param instanceof Uint8Array) return param
      const type = paramTypes[index] ?? types.TEXT
      const value = (serializers[type] ?? String)(param)
      // PGlite would encode it a character at a time.
      return type === types.TEXT ? Buffer.from(value) : value
    })
    const reply = await this.#exchange(serialize.bind({ statement: name, values }), serialize.execute())
    return parse.parseResults([...columns, ...reply], parsers, options)[0] as Results<Row>
  }

  async #describe(text: string): Promise<Described> {
    const name = `statement_${this.#described.size}`
    const reply = await this.#exchange(serialize.parse({ name, text }), serialize.describe({ type: "S", name }))
    const columns = reply.filter((message) => message.name === "rowDescription")
    const described = { name, columns, paramTypes: parse.parseDescribeStatementResults(reply) }
    this.#described.set(text, described)
    return described
  }

  #exchange(...frames: Uint8Array[]): Promise<messages.BackendMessage[]> {
    // `syncToFs` is for file systems in a browser. PostgreSQL's own fsync makes the commit durable.
    return this.#client.execProtocolStream(Buffer.concat([...frames, serialize.sync()]), { syncToFs: false })
  }
}
