import { InfraError, messageOf } from '../errors.ts'
import { textAt } from '../json.ts'
import { oneLine } from '../text/printable.ts'
import { proxyFor } from './dispatcher.ts'

const NOT_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/

function codeOf(error: unknown): string {
  return textAt(error, 'code') ?? textAt(error, 'cause', 'code') ?? ''
}

/** A refused connection proves that the server never saw the request. */
export function wasRefused(error: unknown): boolean {
  return codeOf(error) === 'ECONNREFUSED'
}

/** The server hung up with some of the request unread. */
export function wasCutOff(error: unknown): boolean {
  return ['EPIPE', 'ECONNRESET'].includes(codeOf(error))
}

/** Turns what the socket threw into a cause and a next step. */
export function explainNetworkError(error: unknown, url: string): InfraError {
  if (error instanceof InfraError) return error
  const code = codeOf(error)
  const unreachable = (advice: string): InfraError =>
    new InfraError('unreachable', `cannot reach ${url} (${code}). ${advice}`, { permanent: true })

  if (textAt(error, 'name') === 'TimeoutError') {
    return new InfraError('timeout', `${url} did not answer in time. Check the server's log.`)
  }
  const proxy = proxyFor(new URL(url))
  const viaProxy = proxy ? ` The environment names the proxy ${proxy.host}: see NO_PROXY.` : ''
  if (NOT_CONNECTED.test(code) || /^Proxy response/.test(messageOf(error))) {
    return unreachable(`Start the server, or check --base-url.${viaProxy}`)
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return unreachable('Use the host name that its certificate is for.')
  }
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return unreachable('For a private CA, set NODE_EXTRA_CA_CERTS to its certificate file.')
  }
  if (/^ERR_SSL|^EPROTO$/.test(code)) return unreachable('If it speaks plain HTTP, use http://.')
  return new InfraError(
    'broken-stream',
    `the connection to ${url} closed before the reply ended (${oneLine(messageOf(error))}). ` +
      "See the server's log for a crash, and any proxy's for a time limit.",
  )
}
