import { join } from 'node:path'
import { createProject } from '../../support/project.ts'
import { isCompletion, json, serve } from '../../support/servers.ts'

/** Saves files in a folder that lasts for one test, and gives a function that makes their paths. */
export function save(files) {
  const { dir } = createProject(files, { bare: true })
  return (name = '') => join(dir, name)
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

/** Like real tokenizers, and unlike the simulator's, it finds digits and made-up words costly. */
export const countTokens = (messages) =>
  messages.reduce(
    (total, { content }) =>
      total + 5 + (String(content).match(/ ?[b-z]{0,2}[aeiou][a-z]?|\.+|\S|\n/gi)?.length ?? 0),
    0,
  )

/** A server with no tokenizer route. `answer` gives the reply's text, or fields of its message. */
export async function model(answer, { window = 65_536, count = countTokens } = {}) {
  const server = await serve((request, response) => {
    if (request.path === '/v1/models') {
      return json(response, { data: [{ id: 'm', max_model_len: window }] })
    }
    if (!isCompletion(request)) return json(response, {}, 404)
    const { messages, max_tokens } = request.body
    const said = max_tokens === 1 ? 'x' : answer(messages.at(-1).content, request.body)
    const { finish_reason = 'stop', ...message } =
      typeof said === 'string' ? { content: said } : said
    return json(response, {
      choices: [{ message: { role: 'assistant', ...message }, finish_reason }],
      usage: { prompt_tokens: count(messages), completion_tokens: 1 },
    })
  })
  const bodies = () => server.requests.filter(isCompletion).map(({ body }) => body)
  return {
    flags: { baseUrl: server.baseUrl, noWarmup: true, noStream: true },
    requests: server.requests,
    asked: () => bodies().filter(({ max_tokens }) => max_tokens > 1),
    probes: () => bodies().filter(({ max_tokens }) => max_tokens === 1),
  }
}

export function mrcrRow(piece, { needles = 2, padding = 0 } = {}) {
  const prompt = [
    { role: 'user', content: 'write a poem about tapirs' },
    { role: 'assistant', content: piece },
    { role: 'user', content: 'write a list' },
    { role: 'assistant', content: 'word '.repeat(padding) },
    { role: 'user', content: 'Put Xy7 before the first poem.' },
  ]
  return {
    prompt: JSON.stringify(prompt),
    answer: `Xy7${piece}`,
    random_string_to_prepend: 'Xy7',
    n_needles: needles,
  }
}
