import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { read, sse } from '../client/support.ts'
import { SHARED_DATA, sharedFile } from '../support/shared-data.ts'

const LOCATION = '{"location": "San Francisco"}'

// Streams that hosted providers really sent, as recorded in the Vercel AI SDK (Apache-2.0).
it.skipIf(!SHARED_DATA).each([
  ['alibaba', 'weather', LOCATION, [295, 22, 0]],
  ['deepseek', 'weather', LOCATION, [339, 83, 320]],
  ['groq', 'weather', '{}', [210, 15, null]],
  ['mistral-incremental', 'webSearchTool', '{"query": "current Berlin weather"}', [171, 14, 128]],
])('assembles the stream of %s, whole and a byte at a time', async (file, name, args, usage) => {
  const text = readFileSync(sharedFile(`streams/${file}-tool-call.chunks.txt`), 'utf8')
  const body = sse(...text.trim().split('\n'), '[DONE]')
  const reply = await read(body)

  expect(reply).toMatchObject({ content: '', finishReason: 'tool_calls', deviations: [] })
  expect(reply.calls).toMatchObject([{ name, arguments: args }])
  expect(Object.values(reply.usage)).toEqual(usage)
  expect(reply.reasoning?.fields).toEqual(file === 'deepseek' ? ['reasoning_content'] : undefined)
  expect(await read([...Buffer.from(body)].map((byte) => Uint8Array.of(byte)))).toEqual(reply)
})
