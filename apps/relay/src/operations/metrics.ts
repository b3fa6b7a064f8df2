import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client"
import type { ConnectionCounts } from "../socket/connections.ts"

const GAUGES = [
  ["connections", "crosstalk_connections", "Open connections on this relay."],
  ["sessions", "crosstalk_sessions", "Open sessions on this relay."],
  ["unsentBytes", "crosstalk_unsent_bytes", "Replies and offers that wait for their clients to read them."],
] as const

/** No label holds anything that a client chose, or that names a person. */
export class Metrics {
  readonly registry = new Registry()
  readonly #requests = new Counter({
    name: "crosstalk_requests_total",
    help: "Requests answered, by type and by outcome: ok, or the refusal's code.",
    labelNames: ["type", "outcome"],
    registers: [this.registry],
  })
  readonly #seconds = new Histogram({
    name: "crosstalk_request_seconds",
    help: "Time to answer a request. For send, that includes the commit.",
    labelNames: ["type"],
    buckets: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3],
    registers: [this.registry],
  })

  readonly #served: boolean

  /** Nothing is recorded unless the metrics endpoint is enabled (`served`). */
  constructor(counts: () => ConnectionCounts, served: boolean) {
    this.#served = served
    if (served) collectDefaultMetrics({ register: this.registry })
    for (const [count, name, help] of GAUGES) {
      const gauge: Gauge = new Gauge({
        name,
        help,
        registers: [this.registry],
        collect: () => gauge.set(counts()[count]),
      })
    }
  }

  answered(type: string, outcome: string, startedMs: number): void {
    if (!this.#served) return
    this.#requests.inc({ type, outcome })
    this.#seconds.observe({ type }, (performance.now() - startedMs) / 1000)
  }
}
