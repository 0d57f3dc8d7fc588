import type { ServerResponse } from 'node:http'
import type { StreamEvent } from './surface.ts'

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

export function sendError(response: ServerResponse, status: number, message: string): void {
  const type = status < 500 ? 'BadRequestError' : 'InternalServerError'
  sendJson(response, status, { error: { message, type, param: null, code: status } })
}

export function startStream(response: ServerResponse): void {
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' })
}

export function formatEvent({ event, data }: StreamEvent): string {
  const text = typeof data === 'string' ? data : JSON.stringify(data)
  return `${event ? `event: ${event}\n` : ''}data: ${text}\n\n`
}
