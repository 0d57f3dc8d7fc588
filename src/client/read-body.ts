import { InfraError } from '../errors.ts'

/** Room for the token list of a 4M-token prompt, and for any reply that a model can write. */
const MAX_REPLY_BYTES = 64 * 1024 * 1024

/** Decodes a body as it arrives. A character split between reads comes out whole. */
export async function* decodeBody(body: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  let size = 0
  for await (const bytes of body) {
    size += bytes.length
    if (size > MAX_REPLY_BYTES) {
      throw new InfraError(
        'broken-stream',
        'the reply passed the limit of 64 MB without ending. Check that the server honours max_tokens.',
      )
    }
    yield decoder.decode(bytes, { stream: true })
  }
  yield decoder.decode()
}

export async function readBody(body: AsyncIterable<Uint8Array>): Promise<string> {
  let text = ''
  for await (const piece of decodeBody(body)) text += piece
  return text
}
