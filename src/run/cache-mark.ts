import type { Api } from '../client/types.ts'
import type { CaseContext } from './case.ts'

/** The nonce by which a cold request stays out of the cache, on a server with no switch for that. */
export function cacheMark(
  api: Api,
  { server, cache }: Pick<CaseContext, 'server' | 'cache'>,
): string {
  const blank = { api, messages: [{ role: 'user' as const, content: '' }] }
  return String(server.client.complete(blank, { cache }).messages[0]?.content)
}
