import { overrideFields } from '../client/build-body.ts'
import { encodeChatPrompt } from '../client/chat/encode.ts'
import type { Connection } from '../client/connection.ts'
import { encodeMessagesPrompt } from '../client/messages/encode.ts'
import type { Api, WireRequest } from '../client/types.ts'
import { listAt, numberAt, textAt } from '../json.ts'
import type { Engine } from './engines.ts'

/** Counts a whole prompt without a prefill. It gives zero when the route is no use. */
export type CountPrompt = (connection: Connection, request: WireRequest) => Promise<number>

const ROUTES: Record<NonNullable<Engine['tokenizer']>, CountPrompt> = {
  async messages(connection, request) {
    const body = bodyOf(request, encodeChatPrompt(request))
    const answer = await post(connection, connection.root('/tokenize'), body)
    return numberAt(answer, 'count') ?? listAt(answer, 'tokens').length
  },
  async template(connection, request) {
    const content = await applyTemplate(connection, request)
    if (!content) return 0
    const url = connection.root('/tokenize')
    return listAt(
      await post(connection, url, { model: request.model, content, add_special: true }),
      'tokens',
    ).length
  },
}

async function applyTemplate(
  connection: Connection,
  request: WireRequest,
): Promise<string | undefined> {
  const body = bodyOf(request, encodeChatPrompt(request))
  return (
    textAt(await post(connection, connection.root('/apply-template'), body), 'prompt') ?? undefined
  )
}

/** The prompt as the server's template writes it, where a route shows that without a prefill. */
export async function renderPrompt(
  connection: Connection,
  { tokenizer }: Engine,
  request: WireRequest,
): Promise<string | undefined> {
  if (tokenizer !== 'messages') return tokenizer && applyTemplate(connection, request)
  const body = { ...bodyOf(request, encodeChatPrompt(request)), return_token_strs: true }
  const answer = await post(connection, connection.root('/tokenize'), body)
  return textOfTokens(connection, request.model, listAt(answer, 'tokens'))
}

export async function textOfTokens(
  connection: Connection,
  model: string,
  tokens: readonly unknown[],
): Promise<string | undefined> {
  if (tokens.length === 0) return undefined
  const answer = await post(connection, connection.root('/detokenize'), { model, tokens })
  return textAt(answer, 'prompt') ?? undefined
}

const countMessages: CountPrompt = async (connection, request) => {
  const body = bodyOf(request, encodeMessagesPrompt(request))
  const answer = await post(connection, connection.api('/messages/count_tokens'), body)
  return numberAt(answer, 'input_tokens') ?? 0
}

/** The routes worth trying, best first. LiteLLM's only estimate, and Ollama has none. */
export function tokenizersFor(engine: Engine, api: Api | undefined): CountPrompt[] {
  if (!engine.tokenizer) return []
  return [...(api === 'messages' ? [countMessages] : []), ROUTES[engine.tokenizer]]
}

/** The extra fields that engines hand to the chat template. */
const RENDERED =
  /^(chat_template(_kwargs)?|reasoning(_effort)?|(enable_)?thinking|tool_choice|parallel_tool_calls|response_format|documents|add_generation_prompt|continue_final_message)$/

function bodyOf({ model, extraBody = {} }: WireRequest, prompt: object): object {
  const rendered = Object.entries(extraBody).filter(([field]) => RENDERED.test(field))
  return overrideFields({ model, ...prompt }, Object.fromEntries(rendered))
}

async function post(connection: Connection, url: URL, body: object): Promise<unknown> {
  const answer = await connection.fetchJson(url, body, { patient: true })
  return answer.status === 200 ? answer.json : undefined
}
