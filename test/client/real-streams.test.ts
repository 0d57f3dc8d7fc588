import { readdirSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { findDefect, findDeviations } from '../../src/client/defects.ts'
import { EXCHANGES } from '../fixtures/streams/requests.ts'
import { serve } from '../support/servers.ts'
import { clientFor, read } from './support.ts'

const FOLDER = new URL('../fixtures/streams/', import.meta.url)
const STREAMS = readdirSync(FOLDER, { recursive: true }).filter((path) => path.endsWith('.sse'))

const weatherIn = (...cities) => cities.map((city) => ['get_weather', { city }])
const CLEAN = { defect: undefined, deviations: [] }
const THOUGHT = 'That is easy.'

/** By exchange: what the perfect model played. */
const PLAYED = {
  calls: {
    reasoning: THOUGHT,
    content: '',
    calls: weatherIn('Zürich', '東京'),
    finishReason: 'tool_calls',
  },
  answer: { reasoning: THOUGHT, content: 'It is 4 🎉', calls: [], finishReason: 'stop' },
  cut: { finishReason: 'length', defect: 'truncated' },
}

/** Granite wrote the wrong escape for the umlaut. */
const MISSPELT = { calls: weatherIn('Zörich', '東京') }

/** By source or by stream: where a real model said something else, or the server is at fault. */
const DIFFERENT = {
  'vllm-gemma4': { reasoning: '' },
  'vllm-gemma4/any-of.chat.sse': { calls: [['save', { place: { floor: '9' } }]] },
  'vllm-llama3.1': { reasoning: '' },
  'vllm-llama3.1/json.chat.sse': { content: '', calls: [], defect: 'empty-answer' },
  'vllm-old-qwen3.6/cut.chat.sse': { finishReason: 'tool_calls', deviations: ['finish-reason'] },
  'llama-granite': { reasoning: '' },
  'llama-granite/calls.chat.sse': MISSPELT,
  'llama-granite/calls.messages.sse': MISSPELT,
  'llama-granite/calls.responses.sse': MISSPELT,
  'llama-smollm3': {
    reasoning: expect.stringMatching(/^Okay, so the user is asking.+4 in the ones place\.$/s),
    ...{ content: '', finishReason: 'length', defect: 'truncated' },
  },
}

it.each(STREAMS)('reads the recorded stream %s', async (path) => {
  const [, source, name, api] = /^(.+)\/(.+)\.(.+)\.sse$/.exec(path.replace('\\', '/'))
  const bytes = readFileSync(new URL(path, FOLDER))
  const { baseUrl } = await serve((_, response) => response.end(bytes))
  const exchange = await clientFor(baseUrl).send({ ...EXCHANGES[name].request, api })
  const { reasoning, content, calls, finishReason, usage } = exchange.reply
  const defect = findDefect(exchange)?.cause

  expect({
    ...{
      reasoning: reasoning?.text.trim() ?? '',
      content: content.trimEnd(),
      finishReason,
      defect,
    },
    calls:
      defect === 'truncated' ? [] : calls.map((call) => [call.name, JSON.parse(call.arguments)]),
    deviations: findDeviations(exchange).map(({ kind }) => kind),
  }).toMatchObject({
    ...{ ...CLEAN, ...PLAYED[name], ...DIFFERENT[source] },
    ...DIFFERENT[`${source}/${name}.${api}.sse`],
  })
  expect(Math.min(usage.promptTokens, usage.completionTokens)).toBeGreaterThan(0)
  // The network may cut anywhere, even inside a character.
  expect(
    await read(
      [...bytes].map((byte) => Buffer.of(byte)),
      api,
    ),
  ).toEqual(await read(bytes, api))
})
