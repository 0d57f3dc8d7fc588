// Public regressions that no suite was built against, each written from its report alone.
// `before` is how the server behaved until then, where the plain simulator has no such behaviour.
import { setTimeout as sleep } from 'node:timers/promises'
import { FAULTS } from '../../src/simulator/faults/index.ts'
import { delayPerToken } from '../../src/simulator/faults/traffic.ts'
import { sendError } from '../../src/simulator/http.ts'

const bodyOf = ({ request }) => request.extraBody ?? {}
const imagesIn = (job) =>
  JSON.stringify(bodyOf(job)).split(/"(?:input_)?image(?:_url)?"[,}]/).length - 1
const changing = (change) => () => ({ turn: (turn, job) => change(turn, job) ?? turn })

/** The process is gone from the first request for which `kills` is true. */
const dying = (kills) => () => {
  let isDead = false
  return {
    route: (_, response) => isDead && Boolean(response.destroy()),
    receive(job) {
      isDead ||= kills(job)
      if (isDead) job.response.destroy()
    },
  }
}

/** Prompts are read one after another, at so many milliseconds for a thousand tokens. */
const prefilling = (msOf) => () => {
  let queue = Promise.resolve()
  return {
    ...delayPerToken(() => 4),
    async turn(turn, job) {
      const tokens = job.promptTokens - job.cachedTokens
      if (tokens <= 500) return turn
      queue = queue.then(() => sleep((tokens / 1000) * msOf(job)))
      await queue
      return turn
    },
  }
}
const stepping = (ms) => () => delayPerToken(() => ms)
const [STEADY, READING] = [stepping(8), prefilling(() => 50)]

export const REPORTED = [
  {
    report: 'vllm-project/vllm/15241',
    what: 'The temperature is ignored',
    after: FAULTS['ignores-temperature'].create,
  },
  {
    report: 'ggml-org/llama.cpp/14111',
    what: 'HTTP 500 from the eleventh image of a request on',
    after: () => ({
      receive: (job) =>
        imagesIn(job) > 10 && sendError(job.response, 500, 'failed to process image'),
    }),
  },
  {
    report: 'ggml-org/llama.cpp/14706',
    what: "A thinking model's stream stops after three tokens",
    after: changing((turn, { request }) =>
      request.stream && turn.reasoning ? { reasoning: turn.reasoning.slice(0, 12) } : undefined,
    ),
  },
  {
    report: 'vllm-project/vllm/9900',
    what: 'A JSON schema is not enforced, and the answer comes in a code fence',
    after: changing((turn, { request }) =>
      request.responseFormat ? { content: `\`\`\`json\n${turn.content}\n\`\`\`` } : undefined,
    ),
  },
  {
    report: 'vllm-project/vllm/12274',
    what: 'Many prompts of 1,000 tokens at once wait 3.7 times as long',
    before: READING,
    after: prefilling((job) => (job.others() >= 3 ? 185 : 50)),
  },
  {
    report: 'vllm-project/vllm/31030',
    what: 'Decoding falls from 60 to 28 tokens/s',
    before: STEADY,
    after: stepping((8 * 60) / 28),
  },
  {
    report: 'vllm-project/vllm/4852',
    what: 'A token takes 48 ms, not 39',
    before: STEADY,
    after: stepping((8 * 48) / 39),
  },
  {
    report: 'ggml-org/llama.cpp/23023',
    what: 'The first prompt kills the server',
    after: dying(() => true),
  },
  {
    report: 'ggml-org/llama.cpp/13329',
    what: "A conversation's second message kills the server",
    after: dying(
      ({ request }) => request.messages.filter(({ role }) => role === 'user').length >= 2,
    ),
  },
  {
    report: 'ollama/ollama/18220',
    what: 'A call that edits a file often gives way to endless reasoning',
    after: ({ random }) => ({
      turn(turn) {
        const edits = turn.calls?.some(({ name }) => /edit|write|replace|patch/i.test(name))
        if (!edits || random.float() < 0.5) return turn
        const doubts = Array.from({ length: 4000 }, () => `Wait, check ${random.id('line')} first.`)
        return { reasoning: doubts.join(' ') }
      },
    }),
  },
  {
    report: 'ggml-org/llama.cpp/21610',
    what: 'The opening think tag is missing, so reasoning stays in the answer',
    after: changing(({ reasoning, content = '', calls }) =>
      reasoning ? { calls, content: `${reasoning}\n</think>\n\n${content}` } : undefined,
    ),
  },
  {
    report: 'ggml-org/llama.cpp/15571',
    what: 'A stream ends with a chunk that has no choices, though no usage was asked for',
    after: () => ({
      receive(job) {
        if (job.request.api !== 'chat') return
        const extraBody = { ...bodyOf(job), stream_options: { include_usage: true } }
        job.request = { ...job.request, extraBody }
      },
    }),
  },
  {
    report: 'vllm-project/vllm/819',
    what: 'Sampled answers go wrong when `n` is above 1',
    after: changing((_, job) =>
      bodyOf(job).n > 1 && bodyOf(job).temperature > 0 ? { content: 'def def (((' } : undefined,
    ),
  },
  {
    report: 'ggml-org/llama.cpp/9356',
    what: 'A penalty window of zero kills the server',
    after: dying((job) => bodyOf(job).repeat_last_n === 0),
  },
  {
    report: 'ggml-org/llama.cpp/20225',
    what: 'Each turn reads the whole prompt again',
    after: changing((_, job) => {
      job.cachedTokens = 0
    }),
  },
]

/** Makes hooks a fault that the simulator can be asked for by name. */
export function asFaults(create) {
  if (!create) return []
  const known = Object.keys(FAULTS).find((name) => FAULTS[name].create === create)
  const name = known ?? `reported-${Object.keys(FAULTS).length}`
  FAULTS[name] = { description: 'From a public report.', create }
  return [name]
}
