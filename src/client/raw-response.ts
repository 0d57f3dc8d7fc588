import { isHtml } from './server-errors.ts'

export interface RawResponse {
  status?: number
  response: string
}

/** Adds what `onRaw` saw. What a retried request was first refused with is not part of its answer. */
export function keepResponse(raw: RawResponse, text: string, status: number): void {
  raw.response = status === 200 && raw.status === 200 ? raw.response + text : text
  raw.status = status
}

const NO_ROUTE = /\b(unexpected|unknown|unsupported|no such) (endpoint|route|path|url)\b/i

/** LM Studio says so with status 200, and a web interface serves its page at any path. */
export function foundNoRoute({ status = 0, response }: RawResponse): boolean {
  if ([404, 405, 501].includes(status)) return true
  return status < 500 && (NO_ROUTE.test(response) || (status === 200 && isHtml(response)))
}
