/** The model APIs that the hosts speak. Each reads a request into the Messages API's shape, and streams one reply. */
import { randomUUID } from "node:crypto"

export type Content = string | { type?: string; text?: string; content?: Content }[]

export interface ModelRequest {
  model: string
  system?: Content
  tools?: { name: string }[]
  messages: { role: string; content: Content }[]
}

export type Reply = { text: string } | { tool: string; input: Record<string, unknown> }

interface Dialect {
  path: RegExp
  read(body: never): ModelRequest
  /** The events of a stream. */
  write(reply: Reply, model: string): object[]
}

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`

const anthropic: Dialect = {
  path: /^\/v1\/messages$/,
  read: (body: ModelRequest) => body,
  write(reply, model) {
    const usage = { input_tokens: 1, output_tokens: 1 }
    const { block, delta, stop } =
      "text" in reply
        ? { block: { type: "text", text: "" }, delta: { type: "text_delta", text: reply.text }, stop: "end_turn" }
        : {
            block: { type: "tool_use", id: newId("toolu"), name: reply.tool, input: {} },
            delta: { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
            stop: "tool_use",
          }
    return [
      {
        type: "message_start",
        message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: stop }, usage },
      { type: "message_stop" },
    ]
  },
}

interface ResponsesRequest {
  model: string
  tools?: { name?: string; type: string }[]
  /** Set when the host wants JSON, such as a title. */
  text?: { format?: object }
  input: { type: string; role?: string; content?: Content; output?: Content }[]
}

/** A tool in a namespace is written `namespace/name`. */
const openAiResponses: Dialect = {
  path: /^\/v1\/responses$/,
  read: ({ model, tools = [], text, input }: ResponsesRequest) => ({
    model,
    tools: text?.format ? [] : tools.map(({ name, type }) => ({ name: name ?? type })),
    messages: input.map(({ type, role = "tool", content, output }) => ({
      role: type === "function_call" ? "assistant" : role,
      content: content ?? output ?? "",
    })),
  }),
  write(reply) {
    const response = { id: newId("resp") }
    const [name, namespace] = "tool" in reply ? reply.tool.split("/").reverse() : []
    const item =
      "text" in reply
        ? { type: "message", role: "assistant", id: newId("msg"), content: [{ type: "output_text", text: reply.text }] }
        : { type: "function_call", call_id: newId("call"), name, namespace, arguments: JSON.stringify(reply.input) }
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ]
  },
}

interface ChatRequest {
  model: string
  tools?: { function: { name: string } }[]
  messages: { role: string; content: Content | null }[]
}

const openAiChat: Dialect = {
  path: /^\/v1\/chat\/completions$/,
  read: ({ model, tools, messages }: ChatRequest) => ({
    model,
    tools: tools?.map(({ function: { name } }) => ({ name })),
    messages: messages.map(({ role, content }) => ({ role, content: content ?? "" })),
  }),
  write(reply, model) {
    const chunk = { id: newId("chatcmpl"), object: "chat.completion.chunk", created: 1, model }
    const call = "tool" in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) }
    const delta =
      "text" in reply
        ? { content: reply.text }
        : { tool_calls: [{ index: 0, id: newId("call"), type: "function", function: call }] }
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }] },
    ]
  },
}

interface GeminiRequest {
  systemInstruction?: { parts: Content }
  tools?: { functionDeclarations?: { name: string }[] }[]
  contents: { role: string; parts: { text?: string; functionResponse?: { response: object } }[] }[]
}

const gemini: Dialect = {
  path: /:streamGenerateContent$/,
  read: ({ systemInstruction, tools, contents }: GeminiRequest) => ({
    model: "gemini",
    system: systemInstruction?.parts,
    tools: tools?.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    messages: contents.map(({ role, parts }) => ({
      role: role === "model" ? "assistant" : role,
      content: parts.map(({ text, functionResponse }) => ({
        text: text ?? Object.values(functionResponse?.response ?? {}).join("\n"),
      })),
    })),
  }),
  write(reply) {
    const part = "text" in reply ? reply : { functionCall: { name: reply.tool, args: reply.input } }
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }]
  },
}

export function dialectAt(path: string): Dialect | undefined {
  return [anthropic, openAiResponses, openAiChat, gemini].find((dialect) => dialect.path.test(path))
}
