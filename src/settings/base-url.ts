const ENDPOINT = /\/(chat\/completions|completions|messages|responses|models)$/

/**
 * Reads a server address as people type it and gives the API's base, such as
 * `http://host:8000/v1`. A gateway's prefix, its query and credentials are kept.
 */
export function normalizeBaseUrl(typed: string): string | undefined {
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed}`)
  if (!url || !/^https?:$/.test(url.protocol)) return undefined
  const path = url.pathname.replace(/\/+$/, '')
  const base = path.replace(ENDPOINT, '')
  // A full endpoint shows where the base ends, whatever it is called.
  const complete = (base !== path && base !== '') || /\/v\d+\w*(\/openai)?$/.test(base)
  url.pathname = complete ? base : `${base}/v1`
  url.hash = ''
  // People paste the address that the server binds to.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1'
  return url.href
}

/** The address without credentials or query, either of which may hold a key. */
export function publicUrl(href: string): string {
  const url = new URL(href)
  return `${url.origin}${url.pathname}`
}

/** The public address in a form that reads back as the same base, whatever its path is called. */
export function repeatableUrl(href: string): string {
  const url = publicUrl(href)
  return normalizeBaseUrl(url) === url ? url : `${url}/chat/completions`
}
