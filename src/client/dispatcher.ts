import { type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici'
import { UsageError } from '../errors.ts'

function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)
}

/** The proxy that the environment names for an address, before NO_PROXY has had its say. */
export function proxyFor(url: URL): URL | undefined {
  // A proxy's loopback is not ours.
  if (isLoopback(url.hostname)) return undefined
  const names = [...(url.protocol === 'https:' ? ['https_proxy'] : []), 'http_proxy']
  const name = names.flatMap((lower) => [lower, lower.toUpperCase()]).find((n) => process.env[n])
  const typed = name && process.env[name]?.trim()
  if (!typed) return undefined
  const proxy = URL.parse(typed.includes('://') ? typed : `http://${typed}`)
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy
  throw new UsageError(`${name} must be an address such as http://proxy:3128. Correct or unset it.`)
}

/** The way to one origin. undici's `Agent` would build its pool anew for each fresh socket. */
export function createDispatcher(url: URL): Dispatcher {
  const proxy = proxyFor(url)?.href
  if (!proxy) return new Pool(url.origin)
  return new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false })
}
