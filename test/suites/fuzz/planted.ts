import { digest } from '../../../src/digest.ts'
import { isRecord, tryParseJson } from '../../../src/json.ts'

/** Changes each argument. `change` gets the value, its schema, its name and the request. */
const values = (change) => ({
  reply(answer, body) {
    for (const call of answer.calls) {
      const args = tryParseJson(call.arguments)
      if (!isRecord(args)) continue
      const tool = body.tools.find(({ function: { name } }) => name === call.name)
      const schemas = tool?.function.parameters?.properties ?? {}
      const entries = Object.entries(args).map(([name, value]) => [
        name,
        change(value, schemas[name] ?? {}, name, body),
      ])
      call.arguments = JSON.stringify(Object.fromEntries(entries))
    }
  },
})
const strings = (change) =>
  values((value, ...rest) => (typeof value === 'string' ? change(value, ...rest) : value))
const stringified = (when) =>
  values((value, schema) =>
    when(schema) && typeof value !== 'string' ? JSON.stringify(value) : value,
  )
const turns = (change) => ({ request: (body) => void body.messages.forEach(change) })
const refusing = (status, when) => ({
  request: (body) => (when(body, JSON.stringify(body.tools ?? [])) ? status : undefined),
})

/** Bugs of the kinds that issue trackers hold, each with the words that its one finding must have. */
export const BUGS = {
  'type-list': [
    stringified(({ type }) => Array.isArray(type)),
    /list of types arrives as a string/,
  ],
  'one-of': [stringified((schema) => schema.oneOf), /oneOf arrives as a string/],
  'all-of': [stringified((schema) => schema.allOf), /allOf arrives as a string/],
  'plain-types': [stringified(({ type }) => typeof type !== 'string'), /misses its type/],
  none: [strings((text) => (/^(none|nil)$/i.test(text) ? null : text)), /looks like another type/],
  'json-strings': [strings((text) => tryParseJson(text) ?? text), /looks like another type/],
  'last-newline': [strings((text) => text.replace(/\n$/, '')), /white space at an end is trimmed/],
  'carriage-return': [strings((text) => text.replaceAll('\r\n', '\n')), /holds "\\r\\n"/],
  'html-entities': [strings((text) => text.replaceAll('&amp;', '&')), /holds "&amp;"/],
  unescapes: [strings((text) => text.replaceAll('\\n', '\n')), /holds "\\\\n"/],
  'think-tag': [strings((text) => text.split('</think>').at(-1)), /holds "<\/think>"/],
  'arg-value': [
    strings((text, _, __, { stream }) => (stream ? text.split('</arg_value>')[0] : text)),
    /arg_value.*only when streamed/,
  ],
  'chunk-start': [
    strings((text, _, __, { stream }) =>
      stream && text.indexOf('[DONE]') === 6 ? text.slice(0, 6) : text,
    ),
    /holds "\[DONE\]" is cut there, only when streamed/,
  ],
  astral: [strings((text) => text.replace(/[\u{10000}-\u{10ffff}]/gu, '??')), /four bytes/],
  'long-value': [strings((text) => text.slice(0, 2048)), /that is long is cut short/],
  'empty-string': [strings((text) => text || undefined), /empty string.* is dropped/],
  falsy: [
    values((value) => (value === 0 || value === false ? undefined : value)),
    /zero or false is dropped/,
  ],
  exponent: [
    values((value) => (/^[\d.]+e/.test(JSON.stringify(value)) ? String(value) : value)),
    /exponent/,
  ],
  'empty-array': [
    values((value) => (Array.isArray(value) && !value.length ? '' : value)),
    /empty array/,
  ],
  'hyphen-parameter': [
    values((value, _, name) => (name.includes('-') ? undefined : value)),
    /hyphen in its name is dropped/,
  ],
  defaults: [
    {
      reply({ calls: [call] }, { tools = [] }) {
        const { properties = {} } =
          tools.find((tool) => tool.function.name === call?.name)?.function.parameters ?? {}
        const defaults = Object.entries(properties).filter(([, schema]) => schema.default)
        const args = call && tryParseJson(call.arguments)
        if (args)
          call.arguments = JSON.stringify({
            ...Object.fromEntries(defaults.map(([name, schema]) => [name, schema.default])),
            ...args,
          })
      },
    },
    /with a default, left out/,
  ],
  'dotted-tool': [
    {
      reply: ({ calls }) =>
        calls.forEach((call) => void Object.assign(call, { name: call.name.split('.').at(-1) })),
    },
    /dot in its name/,
  ],
  'hyphen-tool': [
    {
      reply: (answer) =>
        void Object.assign(answer, {
          calls: answer.calls.filter(({ name }) => !name.includes('-')),
        }),
    },
    /tool with a hyphen/,
  ],
  'equal-calls': [
    {
      reply: (answer) =>
        void Object.assign(answer, {
          calls: [
            ...new Map(answer.calls.map((call) => [call.name + call.arguments, call])).values(),
          ],
        }),
    },
    /two equal calls/,
  ],
  'lost-preamble': [
    { reply: (answer) => void (answer.calls.length > 0 && Object.assign(answer, { content: '' })) },
    /text before a call/,
  ],
  'held-back': [
    {
      reply: (answer, { tools }) =>
        void (tools && Object.assign(answer, { content: answer.content.replace(/<$/, '') })),
    },
    /ends with ".*<" and tools on offer/,
  ],
  'boolean-schema': [
    refusing(400, ({ tools = [] }) =>
      tools.some((tool) =>
        Object.values(tool.function.parameters?.properties ?? {}).includes(true),
      ),
    ),
    /boolean true, the server answers HTTP 400/,
  ],
  'no-parameters': [
    refusing(500, ({ tools = [] }) => tools.some((tool) => !tool.function.parameters)),
    /without "parameters"/,
  ],
  'prefix-items': [refusing(500, (_, tools) => tools.includes('prefixItems')), /prefixItems/],
  'null-content': [
    refusing(400, ({ messages }) => messages.some(({ content }) => content === null)),
    /"content" is null/,
  ],
  'streamed-logprobs': [
    refusing(400, (body) => body.logprobs && body.stream && body.tools),
    /"logprobs".*only when streamed/,
  ],
  'result-parts': [
    turns(
      (turn) =>
        turn.role === 'tool' && Array.isArray(turn.content) && Object.assign(turn, { content: '' }),
    ),
    /tool result in parts/,
  ],
  'first-part': [
    turns(
      (turn) => turn.role === 'system' && Array.isArray(turn.content) && turn.content.splice(1),
    ),
    /system message in parts/,
  ],
  developer: [
    turns((turn) => turn.role === 'developer' && Object.assign(turn, { content: '' })),
    /developer message/,
  ],
  'text-beside-call': [
    turns((turn) => turn.tool_calls?.length && Object.assign(turn, { content: null })),
    /text beside a call/,
  ],
  'second-result': [
    turns(
      (turn, at, all) =>
        turn.role === 'tool' && all[at - 1].role === 'tool' && Object.assign(turn, { content: '' }),
    ),
    /two calls and their results/,
  ],
  'long-result': [
    turns(
      (turn) =>
        turn.role === 'tool' && Object.assign(turn, { content: turn.content.slice(0, 4000) }),
    ),
    /tool result that is long/,
  ],
  'escaped-result': [
    turns(
      (turn) =>
        turn.role === 'tool' &&
        typeof turn.content === 'string' &&
        Object.assign(turn, { content: turn.content.replaceAll('<', '&lt;') }),
    ),
    /tool result that holds "<"/,
  ],
  'drops-defs': [
    {
      request: ({ tools = [] }) =>
        tools.forEach((tool) => void delete tool.function.parameters?.$defs),
    },
    /\$defs/,
  ],
  'format-drops-tools': [
    { request: (body) => void (body.response_format?.type === 'json_object' && delete body.tools) },
    /json_object/,
  ],
  'stop-as-string': [
    { request: (body) => void (typeof body.stop === 'string' && delete body.stop) },
    /not in a list/,
  ],
  'serial-ignored': [
    { request: (body) => void delete body.parallel_tool_calls },
    /parallel calls turned off/,
  ],
}

/** Changes all that the model writes, in calls and in text alike. */
const writing = (change) => ({
  reply(answer, body) {
    strings((text) => change(text, body)).reply(answer, body)
    answer.content = change(answer.content, body)
  },
})
const chance = (share, body) => Number.parseInt(digest(body), 16) / 16 ** 12 < share

/** Models that miscopy. The server is healthy, so no case may fail. */
export const MISCOPIERS = {
  'no-accents': writing((text) => text.replace(/\P{ASCII}/gu, '')),
  'no-tags': writing((text) => text.replace(/<[^>]*>/g, '')),
  'single-spaces': writing((text) => text.replace(/\s+/g, ' ')),
  'no-backslashes': writing((text) => text.replaceAll('\\', '')),
  'lower-case': writing((text) => text.toLowerCase()),
  'first-words': writing((text) => text.slice(0, 60)),
  'one-in-four': writing((text, body) =>
    chance(0.25, body) ? text.replace(/[aeiou]/, 'y') : text,
  ),
  'one-in-ten-calls': strings((text, _, __, body) => (chance(0.1, body) ? `${text}.` : text)),
  'half-of-calls': strings((text, _, __, body) => (chance(0.5, body) ? `${text}.` : text)),
}
