import type { Client } from '../client/client.ts'
import type { Server } from './connect.ts'

/** The same server, with every completion going through `send`. */
export function withSend(server: Server, send: Client['send']): Server {
  return {
    ...server,
    client: { ...server.client, send },
    get maxTokens() {
      return server.maxTokens
    },
  }
}
