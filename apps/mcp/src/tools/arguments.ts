/** Hosts and models mangle arguments: a list comes as JSON text, a flag as "true", an absent value as null or "". */
import { badInput, parseJson } from "@crosstalk/protocol"
import * as z from "zod"

type Shape = z.core.JSONSchema.JSONSchema

const FLAGS: Record<string, boolean> = { true: true, 1: true, yes: true, false: false, 0: false, no: false }
/** Here an empty text, or the word "null", can be what was meant. */
const FREE_TEXT = ["text", "goal", "content"]
const shapes = new WeakMap<z.ZodType, Shape>()

export function parseArguments<Value>(tool: string, schema: z.ZodType<Value>, args: unknown): Value {
  const shape = shapes.get(schema) ?? z.toJSONSchema(schema)
  shapes.set(schema, shape)
  const { data, error } = schema.safeParse(repaired(args ?? {}, shape, tool))
  if (!error) return data
  throw badInput(error.issues.map(({ path, message }) => `${path.join(".") || tool}: ${message}.`).join(" "))
}

/** The value as `shape` would have it, where that is evident. Anything else is left for the schema to refuse. */
function repaired(value: unknown, shape: Shape, name: string): unknown {
  const word = typeof value === "string" ? value.trim().toLowerCase() : undefined
  if (shape.enum || shape.const) return word ?? value
  if (shape.type === "boolean") return FLAGS[word ?? String(value)] ?? value
  if (shape.type === "integer" || shape.type === "number")
    return word && /^\d+(\.\d+)?$/.test(word) ? Number(word) : value
  if (shape.type === "string") {
    if (Array.isArray(value) && value.every((each) => typeof each === "string"))
      return value.join(name === "to" || name === "tell" ? "," : "\n")
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value
  }
  const parsed = word && /^[[{]/.test(word) ? (parseJson(z.unknown(), value as string) ?? value) : value
  if (shape.type === "array")
    return [parsed]
      .flat()
      .filter((item) => item !== null)
      .map((item) => repaired(item, shape.items as Shape, name))
  return parsed && typeof parsed === "object" ? repairedFields(parsed as Record<string, unknown>, shape) : parsed
}

function repairedFields(fields: Record<string, unknown>, shape: Shape): object {
  const kind = String(fields.kind).trim().toLowerCase()
  const { properties = {} } =
    shape.oneOf?.find((each) => (each.properties?.kind as Shape | undefined)?.const === kind) ?? shape
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, given]) => {
      const known = Object.hasOwn(properties, name)
      const blank = typeof given === "string" && /^\s*(null|undefined)?\s*$/.test(given)
      if (given === null || (blank && !(known && FREE_TEXT.includes(name))) || (!known && given === 0)) return []
      const value = known ? repaired(given, properties[name] as Shape, name) : given
      return Array.isArray(value) && value.length === 0 ? [] : [[name, value]]
    }),
  )
}
