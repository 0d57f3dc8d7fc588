export interface RawResponse {
  status?: number
  response: string
}

/** Adds what `onRaw` saw. What a retried request was first refused with is not part of its answer. */
export function keepResponse(raw: RawResponse, text: string, status: number): void {
  raw.response = status === 200 && raw.status === 200 ? raw.response + text : text
  raw.status = status
}
