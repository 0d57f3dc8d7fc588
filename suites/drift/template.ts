import type { Message } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { listAt, textAt, tryParseJson } from '../../src/json.ts'
import { datesIn } from '../../src/probabilities/prompt-change.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { Probabilities } from '../../src/run/sections/probabilities.ts'
import { renderPrompt, textOfTokens } from '../../src/server/tokenizers.ts'
import { mannerOf, toRequest } from './manner.ts'
import { rawPromptFormat, SAMPLE } from './raw-prompt.ts'
import { isRefusal } from './soundness.ts'

/** The sample conversation as the model reads it. `undefined` when the server does not show that. */
export async function readTemplate(context: CaseContext): Promise<string | undefined> {
  const { server, signal } = context
  const { client, connection, engine } = server
  const manner = await mannerOf(context)
  const sample = { messages: SAMPLE, tokens: 1 }
  const request = client.complete(toRequest(context, manner, sample), { cache: 'shared' })
  const rendered = (): Promise<string | undefined> => renderPrompt(connection, engine, request)
  if (engine.hasSlots) return rendered()

  // Only a real request is sure to take the real path: gpt-oss's prompt comes from no template.
  const extraBody = { return_prompt_text: true, return_token_ids: true }
  let text = ''
  await client
    .send(toRequest(context, manner, { ...sample, extraBody }), {
      signal,
      cache: 'shared',
      onRaw: (piece) => (text += piece),
    })
    .catch((error: unknown) => {
      if (!isRefusal(error)) throw error
    })
  const body = tryParseJson(text)
  return (
    (await textOfTokens(connection, request.model, listAt(body, 'prompt_token_ids'))) ??
    textAt(body, 'prompt_text') ??
    rendered()
  )
}

/** Whether a template holds today's date, in any time zone. */
export function writesToday(template = ''): boolean {
  const days = [-1, 0, 1].map((offset) => new Date(Date.now() + offset * 86_400_000))
  return datesIn(template).some((date) => {
    const numbers = (date.match(/\d+/g) ?? []).map(Number)
    return days.some(
      (day) => numbers.includes(day.getFullYear()) && numbers.includes(day.getDate()),
    )
  })
}

/** Whether a prompt that we write in the baseline's template is the one that the baseline read. */
export async function canReplay(
  context: CaseContext,
  { template, replies }: Probabilities,
  firstPrompt: Message[],
): Promise<boolean> {
  const format = template && rawPromptFormat(template)
  if (!format) return false
  const request = toRequest(context, await mannerOf(context), { messages: firstPrompt, tokens: 1 })
  try {
    const { reply } = await context.server.client.send(request, {
      signal: context.signal,
      cache: 'shared',
      format,
    })
    return Boolean(reply.logprobs?.length) && reply.usage.promptTokens === replies[0]?.promptTokens
  } catch (error) {
    if (error instanceof InfraError && error.code === 'http-error') return false
    throw error
  }
}
