import type { InfraError } from '../errors.ts'

/** A server that is down or loading is left to `--wait`. */
const BRIEF_MS = [250, 1000, 3000]
/** Rate limits are mostly counted by the minute, which these add up to. */
const PATIENT_MS = [250, 1000, 3000, 4000, 8000, 15_000, 30_000]
const PATIENCE_MS = 60_000

/** A bare 503 is not retried: from vLLM it means that the engine died. */
export function isBusy(error: InfraError): boolean {
  return isLimited(error.status) || (error.status === 503 && /loading|busy/i.test(error.message))
}

/** llama.cpp's slots may share one window, and it drops them all when they outgrow it together. */
export function isOutOfRoom(error: InfraError): boolean {
  return /Context size has been exceeded/i.test(error.message)
}

/** 529 is the Messages API's word for overloaded. */
export function isLimited(status: number | undefined): boolean {
  return status === 429 || status === 529
}

/** Gives the wait before each retry of one request, and then `undefined`. */
export function createBackoff(): (status?: number, retryAfter?: unknown) => number | undefined {
  let [tries, waited] = [0, 0]
  return (status, retryAfter) => {
    const delay = (isLimited(status) ? PATIENT_MS : BRIEF_MS)[tries++]
    if (delay === undefined || waited >= PATIENCE_MS) return undefined
    // The header holds seconds or a date.
    const asked = Number(retryAfter) * 1000 || Date.parse(String(retryAfter)) - Date.now() || 0
    const wait = Math.max(delay, Math.min(asked, PATIENCE_MS))
    waited += wait
    return wait
  }
}
