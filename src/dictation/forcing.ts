import { encodeChatPrompt } from '../client/chat/encode.ts'
import type { Message } from '../client/types.ts'
import { listAt, numberAt, textAt, valueAt } from '../json.ts'
import type { Server } from '../server/connect.ts'
import { type Body, walk } from '../shrink/paths.ts'
import type { Answered, Asker } from './asker.ts'
import { type Built, build, messagesOf } from './build.ts'
import { plainSample, type Sample } from './sample.ts'
import { flawIn } from './symptom.ts'

/** How an engine can be made to give a known text to its own parser. */
interface ForcingRoute {
  /** The prompt that the chat template makes of a body. */
  render(body: Body): Promise<string | null>
  force(body: Body, output: string): Body
}

/** Sends a sample with the model's output fixed. It gives `undefined` where that cannot be done. */
export type Force = (sample: Sample) => Promise<Answered | undefined>

async function openRoute({ connection, engine, facts }: Server): Promise<ForcingRoute | undefined> {
  const call = async (path: string, body?: Body): Promise<unknown> =>
    (
      await connection
        .fetchJson(connection.root(path), body && { ...body, model: facts.model })
        .catch(() => undefined)
    )?.json

  if (engine.tokenizer === 'template') {
    const content = textAt(await call('/props'), 'eos_token')
    const end = numberAt(await call('/tokenize', { content }), 'tokens', 0)
    return {
      render: async (body) => textAt(await call('/apply-template', body), 'prompt'),
      // llama.cpp parses a prefilled reply with what follows it, and the bias lets nothing follow.
      force: (body, output) => ({
        ...body,
        messages: [...listAt(body, 'messages'), { role: 'assistant', content: output }],
        logit_bias: [[end, 100]],
      }),
    }
  }
  if (engine.tokenizer !== 'messages') return undefined
  return {
    async render(body) {
      const tokens = valueAt(
        await call('/tokenize', { ...body, return_token_strs: true }),
        'tokens',
      )
      return Array.isArray(tokens) ? textAt(await call('/detokenize', { tokens }), 'prompt') : null
    },
    force: (body, output) => ({ ...body, structured_outputs: { choice: [output] } }),
  }
}

const QUESTION: Message = { role: 'user', content: 'Go on.' }
const MARK = 'MARK0'

/** What the model's own template writes for the right reply, between the prompt and the turn's end. */
async function outputOf(
  route: ForcingRoute,
  { calls, preamble, body }: Built,
): Promise<string | undefined> {
  const render = (...after: Message[]): Promise<string | null> =>
    route.render({ ...encodeChatPrompt({ messages: [QUESTION, ...after] }), tools: body.tools })
  const made = calls.map(({ name, args }, index) => ({
    id: `call0000${index}`,
    name,
    arguments: JSON.stringify(args),
    result: MARK,
  }))
  const prompt = await render()
  const said = await render({ role: 'assistant', content: MARK }, QUESTION)
  const whole = await render(...messagesOf({ content: preamble ?? '', calls: made }))
  const end = /^\s*(<[^>]+>|\[\/?\w+\])/.exec(said?.split(MARK)[1] ?? '')?.[1]
  if (!prompt || !whole?.startsWith(prompt) || !end) return undefined
  const turn = whole.slice(prompt.length, whole.indexOf(MARK))
  return turn.includes(end) ? turn.slice(0, turn.lastIndexOf(end)) : undefined
}

/** A template may round a number or trim a string, and the parser is not to blame for that. */
function isWritten(value: unknown, output: string): boolean {
  const numbers = output.match(/-?\d+(\.\d+)?(e[+-]?\d+)?/gi)?.map(Number) ?? []
  return [...walk(value)].every(([, leaf]) => {
    if (typeof leaf === 'number') return numbers.includes(leaf)
    return (
      typeof leaf !== 'string' || [leaf, JSON.stringify(leaf)].some((form) => output.includes(form))
    )
  })
}

/**
 * The means to force a call or an answer, on Chat Completions. The question asks for neither, so
 * a control that comes back right shows that the route works. A mode without one is not used.
 */
export async function findForce(asker: Asker, like: Sample): Promise<Force | undefined> {
  const route = await asker.once('route', () => openRoute(asker.server))
  if (!route) return undefined

  const force: Force = async (sample) => {
    // Options and histories may clash with the route, and the parser's work is in the rest.
    const features = sample.features.filter((feature) => feature.forceable)
    const built = build({ ...sample, api: 'chat', features })
    const output = sample.task === 'call' ? await outputOf(route, built) : built.text
    if (output === undefined || sample.task === 'recall') return undefined
    const unwritten = Object.entries(built.calls[0]?.args ?? {}).flatMap(([name, value]) =>
      isWritten(value, output) ? [] : (built.owners.get(name) ?? []),
    )
    if (unwritten.length > 0)
      return force({
        ...sample,
        features: features.filter((feature) => !unwritten.includes(feature)),
      })
    // The output was rendered as the template writes it by default, so thinking is left as it is.
    return asker.send(
      { ...built, thinking: undefined },
      { body: route.force({ ...built.body, messages: [QUESTION] }, output) },
    )
  }
  const works = (stream: boolean): Promise<boolean> =>
    asker.once(`route ${stream}`, async () => {
      const control = await force({ ...plainSample(like, 'call'), stream })
      return control !== undefined && !flawIn(control)
    })
  if (!(await works(false))) return undefined
  return async (sample) => force({ ...sample, stream: sample.stream && (await works(true)) })
}
