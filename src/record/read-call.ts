import { Readable } from 'node:stream'
import zlib from 'node:zlib'
import { WIRE_FORMATS } from '../client/formats.ts'
import { failedReply, readReply } from '../client/read-reply.ts'
import { describeBody } from '../client/server-errors.ts'
import type { Api, Reply } from '../client/types.ts'
import { messageOf } from '../errors.ts'
import { MAX_LINE_BYTES } from '../files/read-lines.ts'
import type { Payload, ProxiedRequest } from './proxy.ts'

type Decompress = (bytes: Uint8Array, options: { maxOutputLength: number }) => Buffer

const DECOMPRESS: Record<string, Decompress | undefined> = {
  gzip: zlib.gunzipSync,
  deflate: zlib.inflateSync,
  br: zlib.brotliDecompressSync,
  // From Node 22.15.
  zstd: Reflect.get(zlib, 'zstdDecompressSync'),
}

export function textOfPayload({ headers, bytes }: Payload): string {
  const decompress = DECOMPRESS[String(headers['content-encoding']).toLowerCase()]
  return new TextDecoder().decode(decompress?.(bytes, { maxOutputLength: MAX_LINE_BYTES }) ?? bytes)
}

/** Assembles the reply that passed, or says why there is none. */
export async function replyOfCall(
  { response, failure }: ProxiedRequest,
  api: Api,
): Promise<{ reply?: Reply; raw?: string; error?: string }> {
  if (!response) return { error: failure }
  const format = WIRE_FORMATS[api]
  try {
    const { status } = response
    const text = textOfPayload(response)
    const reply =
      status === 200
        ? await readReply(Readable.from([text]), format, { allowLoops: true })
        : failedReply(format.createAssembler().reply(), describeBody(text), { status })
    return { reply, raw: text }
  } catch (error) {
    return { error: failure ?? messageOf(error) }
  }
}
