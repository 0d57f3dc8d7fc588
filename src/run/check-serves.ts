import { InfraError } from '../errors.ts'
import type { CaseContext } from './case.ts'

/**
 * Tells a refused request from a refused client, such as one whose budget on a gateway is spent.
 * It throws unless the plainest request is answered now.
 */
export async function checkServes({
  server,
  signal,
}: Pick<CaseContext, 'server' | 'signal'>): Promise<void> {
  const messages = [{ role: 'user', content: 'Say OK.' }] as const
  await server.client
    .send({ messages, maxTokens: 16, stream: false }, { signal })
    .catch((error: unknown) => {
      if (!(error instanceof InfraError)) throw error
      throw new InfraError(error.code, `even the plainest request fails now: ${error.message}`)
    })
}
