import { listAt, numberAt, textAt, valueAt } from '../../json.ts'
import type { TokenLogprobs, TokenOdds } from '../types.ts'

/** The tokens of one choice, from a chunk or from a whole reply. */
export function readLogprobs(choice: unknown): TokenLogprobs[] {
  return listAt(choice, 'logprobs', 'content').map((entry) => ({
    ...readOdds(entry),
    top: listAt(entry, 'top_logprobs').map(readOdds),
  }))
}

function readOdds(entry: unknown): TokenOdds {
  const bytes = valueAt(entry, 'bytes')
  return {
    token: textAt(entry, 'token') ?? '',
    logprob: numberAt(entry, 'logprob'),
    ...(Array.isArray(bytes) ? { bytes } : {}),
  }
}
