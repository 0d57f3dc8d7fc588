import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, it, onTestFinished } from 'vitest'
import { createConnection } from '../../src/client/connection.ts'
import { WIRE_FORMATS } from '../../src/client/formats.ts'
import { postRequest } from '../../src/client/post-request.ts'
import { createTraffic } from '../../src/client/traffic.ts'

const REFUSAL = 'HTTP/1.1 413 Too Large\r\ncontent-length: 900\r\n\r\nbody too large'

it.each([
  ['on seeing the headers', 0, 0],
  ['after a megabyte', 2 ** 20, 0],
  ['with its answer lost in the reset', 0, 1],
])('names the size limit of a server that hangs up %s', async (_, limit, lost) => {
  let connections = 0
  const server = createServer((socket) => {
    const isLost = connections++ < lost
    socket.on('error', () => {})
    socket.on('data', () => {
      if (socket.bytesRead <= limit) return
      if (isLost) socket.resetAndDestroy()
      else socket.pause().write(REFUSAL, () => socket.destroy())
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const connection = createConnection({ baseUrl: `http://127.0.0.1:${server.address().port}/v1` })
  onTestFinished(() => connection.close().then(() => void server.close()))
  const sending = postRequest(connection, {
    url: connection.api(WIRE_FORMATS.chat.path),
    format: WIRE_FORMATS.chat,
    body: 'x'.repeat(4_000_000),
    limits: { firstTokenSeconds: 60, betweenTokensSeconds: 60 },
    traffic: createTraffic(1),
  })
  await expect(sending).rejects.toMatchObject({
    code: 'http-error',
    message: expect.stringMatching(/4,000,000 bytes is over the size limit.*HTTP 413/),
  })
})
