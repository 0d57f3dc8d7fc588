import { isDeepStrictEqual } from 'node:util'
import { parseArguments } from '../../../src/client/defects.ts'
import { describeReply } from '../../../src/client/describe-reply.ts'
import { keepResponse, type RawResponse } from '../../../src/client/raw-response.ts'
import { asSent } from '../../../src/client/thinking.ts'
import type { Exchange, RawCall, Reply } from '../../../src/client/types.ts'
import { InfraError } from '../../../src/errors.ts'
import { quote, shorten } from '../../../src/text/format.ts'
import { oneLine } from '../../../src/text/printable.ts'
import { type ProbeContext, type ProbeSend, type ProtocolProbe, violation } from '../probe.ts'
import type { CreateProvider, Sdk } from './find-sdk.ts'
import { callModel, type Seen } from './language-model.ts'

/**
 * The same probe with the SDK writing each request and reading each response. We read the same
 * bytes, so any difference lies between the SDK and the wire, and never in the model.
 */
export function throughSdk(probe: ProtocolProbe, sdk: Sdk): ProtocolProbe {
  return {
    ...probe,
    id: `ai-sdk-${probe.id}`,
    title: `${probe.title}, through the AI SDK`,
    client: sdk.label,
    async run(send, context) {
      const createProvider = await sdk.load()
      let difference: string | undefined
      const finding = await probe.run(async (request) => {
        const { exchange, seen } = await relay(createProvider, request, send, context)
        const found = findDifference(seen, asSent(exchange.reply))
        difference ??= found && `${sdk.label} ${found}`
        return exchange
      }, context)
      if (!difference) return finding
      if (!finding || 'skipped' in finding) return violation(difference)
      return { ...finding, message: `${finding.message}; ${difference}` }
    },
  }
}

async function relay(
  createProvider: CreateProvider,
  request: Parameters<ProbeSend>[0],
  send: ProbeSend,
  { server, settings, stream }: ProbeContext,
): Promise<{ exchange: Exchange; seen: Seen }> {
  let sent: Promise<Exchange> | undefined
  const provider = createProvider({
    name: 'server',
    baseURL: server.facts.url,
    includeUsage: true,
    // The request leaves through our own connection, which has the key, the proxy and the deadline.
    apiKey: 'unused',
    async fetch(_url, { body }) {
      const raw: RawResponse = { response: '' }
      const onRaw = (text: string, status: number): void => keepResponse(raw, text, status)
      sent = send(request, { encoded: JSON.parse(body), onRaw })
      await sent
      return new Response(raw.response, { status: raw.status })
    },
  })
  const seen = await callModel(
    provider.languageModel(server.facts.model),
    { ...request, stream },
    {
      maxOutputTokens: server.maxTokens,
      temperature: settings.serverSampling ? undefined : settings.temperature,
    },
  )
  if (sent) return { exchange: await sent, seen }
  throw new InfraError('harness-error', `the AI SDK sent no request: ${seen.error}`)
}

function findDifference(seen: Seen, wire: Reply): string | undefined {
  if (wire.parserError || wire.degeneration) return undefined
  if (seen.error) return `fails on this response: ${shorten(oneLine(seen.error), 300)}`
  const plain = (call: RawCall): unknown => [call.name, parseArguments(call) ?? call.arguments]
  if (!isDeepStrictEqual(seen.calls.map(plain), wire.calls.map(plain))) {
    return `gives ${describeReply(seen)}, where the wire has ${describeReply(wire)}`
  }
  const texts = [
    ['text', seen.content, wire.content],
    ['reasoning', seen.reasoning, wire.reasoning?.text ?? ''],
  ] as const
  const [what, own = '', real = ''] = texts.find(([, one, other]) => one !== other) ?? []
  return what && `gives the ${what} ${quote(own)}, where the wire has ${quote(real)}`
}
