import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { startSimulator } from '../../src/session/simulator.ts'
import { turns } from '../../suites/protocol/probes/conversation.ts'
import { getWeather } from '../../suites/protocol/probes/tools.ts'

const model = 'simulated'
const tool = getWeather.spec()
const question = { role: 'user', content: turns.prompt }
const RESULT = '{"celsius":23}'
let server
let openai
let anthropic

beforeAll(async () => {
  server = await startSimulator({ contextSize: 8192 })
  openai = new OpenAI({ baseURL: server.baseUrl, apiKey: 'none' })
  anthropic = new Anthropic({ baseURL: new URL(server.baseUrl).origin, apiKey: 'none' })
})
afterAll(() => server.close())

describe.each([true, false])('an official client holds a tool loop (streamed: %s)', (streamed) => {
  it('on Chat Completions', async () => {
    const { completions } = openai.chat
    const ask = async (messages) => {
      const body = { model, messages, tools: [{ type: 'function', function: tool }] }
      const reply = streamed
        ? completions.stream(body).finalChatCompletion()
        : completions.create(body)
      return (await reply).choices[0].message
    }
    const first = await ask([question])
    const [call] = first.tool_calls
    expect(call.function).toMatchObject({ name: tool.name, arguments: '{"city":"Oslo"}' })
    const result = { role: 'tool', tool_call_id: call.id, content: RESULT }
    expect((await ask([question, first, result])).content).toContain(RESULT)
  })

  it('on Responses', async () => {
    const ask = (input) => {
      const body = { model, input, tools: [{ type: 'function', ...tool }] }
      return streamed
        ? openai.responses.stream(body).finalResponse()
        : openai.responses.create(body)
    }
    const { output } = await ask(question.content)
    expect(output).toMatchObject([{ type: 'reasoning' }, { arguments: '{"city":"Oslo"}' }])
    const result = { type: 'function_call_output', call_id: output[1].call_id, output: RESULT }
    expect((await ask([question, ...output, result])).output[0].content[0].text).toContain(RESULT)
  })

  it('on Messages', async () => {
    const tools = [
      { name: tool.name, description: tool.description, input_schema: tool.parameters },
    ]
    const ask = (messages) => {
      const body = { model, messages, tools, max_tokens: 500 }
      return streamed
        ? anthropic.messages.stream(body).finalMessage()
        : anthropic.messages.create(body)
    }
    const { content, stop_reason, usage } = await ask([question])
    expect(stop_reason).toBe('tool_use')
    expect(content).toMatchObject([{ signature: expect.any(String) }, { input: { city: 'Oslo' } }])
    const counted = await anthropic.messages.countTokens({ model, messages: [question], tools })
    expect(counted.input_tokens).toBe(usage.input_tokens + usage.cache_read_input_tokens)

    const result = { type: 'tool_result', tool_use_id: content[1].id, content: RESULT }
    const history = [question, { role: 'assistant', content }, { role: 'user', content: [result] }]
    expect((await ask(history)).content[0].text).toContain(RESULT)
  })
})

it('refuses an overlong prompt in a way that the clients understand', async () => {
  const body = { model, max_tokens: 9, messages: [{ role: 'user', content: 'word '.repeat(9000) }] }
  await expect(openai.chat.completions.create(body)).rejects.toThrow(OpenAI.BadRequestError)
  await expect(anthropic.messages.create(body)).rejects.toThrow(Anthropic.BadRequestError)
})
