import type { CaseContext } from './case.ts'

/** A `send` for a case's controls, which stay out of its transcript, totals and deviations. */
export function sendAside({ server, cache, trial, signal }: CaseContext): CaseContext['send'] {
  return (request, options) => {
    const either = AbortSignal.any([signal, options?.signal ?? signal])
    return server.client.send(request, { ...options, cache, trial, signal: either })
  }
}
