import type { Entry } from './entries.ts'

/** For each conversation, the latest request that had a new prompt. */
export type Prefills = Map<string, { id: string; ended: Promise<unknown> }>

/**
 * Under `parallel`, a conversation's turns would each prefill the history at once. So a turn waits
 * for the one before it, and a request's later trials wait for its first.
 */
export async function prefillInTurn<T>(
  { id, conversation }: Entry,
  prefills: Prefills,
  send: () => Promise<T>,
): Promise<T> {
  const before = prefills.get(conversation)
  const answer = Promise.resolve(before?.ended).then(() => send())
  const forget = (): void => {
    if (prefills.get(conversation)?.id === id) prefills.delete(conversation)
  }
  if (before?.id !== id) prefills.set(conversation, { id, ended: answer.then(forget, forget) })
  return answer
}
