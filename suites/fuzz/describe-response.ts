import { Readable } from 'node:stream'
import { WIRE_FORMATS } from '../../src/client/formats.ts'
import type { RawResponse } from '../../src/client/raw-response.ts'
import { readReply } from '../../src/client/read-reply.ts'
import { InfraError } from '../../src/errors.ts'
import { shorten } from '../../src/text/format.ts'

const MAX_SHOWN = 600

/**
 * One line for a bug report, to hold against what `repro.sh` prints. It leaves out what differs
 * from one try to the next, such as ids. `route` is the path that the request went to.
 */
export async function describeResponse(
  route: string | undefined,
  { status, response }: RawResponse,
): Promise<string> {
  const format = Object.values(WIRE_FORMATS).find(({ path }) => route?.endsWith(path))
  const head = `Response: ${status ? `HTTP ${status}` : 'none'}`
  if (status !== 200 || !format) return head
  try {
    const reply = await readReply(Readable.from([response]), format, { allowLoops: true })
    const parts = [
      `text ${shorten(JSON.stringify(reply.content), MAX_SHOWN)}`,
      ...reply.calls.map((call) => `call ${shorten(`${call.name}(${call.arguments})`, MAX_SHOWN)}`),
      reply.parserError ? "the parser's error" : `finish reason ${reply.finishReason}`,
      ...reply.deviations.map(({ kind }) => `deviation ${kind}`),
    ]
    return [head, ...parts].join(', ').replaceAll('\n', '\\n').toWellFormed()
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    return `${head}, then an error or no end`
  }
}
