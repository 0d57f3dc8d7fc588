import { isRecord } from '../json.ts'
import { escapeRegExp } from '../text/escape-regexp.ts'
import { repeatableUrl } from './base-url.ts'
import { secretsInCommand } from './command-secrets.ts'
import { hideCutSecrets } from './cut-secrets.ts'
import { allSettings, type Settings, valueOfSetting } from './schema.ts'

const SECRET_NAME = /key|secret|passw|auth|credential|cookie|(^|[^a-z])token$/i
const HIDDEN = '[redacted]'
export const HIDDEN_HOST = 'redacted.invalid'

/** Replaces every secret in the strings of a JSON value. */
export type Redact = <T>(value: T) => T

/** Servers echo keys in their errors, so everything that leaves a run goes through this. */
export function createRedactor(settings: Settings, more: readonly string[] = []): Redact {
  const url = settings.baseUrl ? new URL(settings.baseUrl) : undefined
  const secrets = [...new Set([...findSecrets(settings, url), ...more])]
    // Keyless servers are given placeholders, and hiding those would only garble the text.
    .filter((secret) => secret.length >= 4 && !/^(empty|none|dummy|test|ollama)$/i.test(secret))
    .sort((a, b) => b.length - a.length)
  const urls = [url, settings.metricsUrl ? new URL(settings.metricsUrl) : undefined]
  const hosts = settings.redactUrl ? urls.flatMap((at) => (at ? [at.host, at.hostname] : [])) : []
  if (secrets.length + hosts.length === 0) return (value) => value

  const pattern = new RegExp([...secrets, ...hosts].map(toPattern).join('|'), 'g')
  const hide = (text: string): string =>
    hideCutSecrets(
      text.replace(pattern, (found) => (hosts.includes(found) ? HIDDEN_HOST : HIDDEN)),
      secrets,
      HIDDEN,
    )
  return inEveryString(hide)
}

export function inEveryString(hide: (text: string) => string): Redact {
  const replacer = (_key: string, part: unknown) => (typeof part === 'string' ? hide(part) : part)
  return (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value, replacer)))
}

/** A short secret is hidden only as a whole word, so that it cannot eat into other words. */
function toPattern(secret: string): string {
  const literal = escapeRegExp(secret)
  return secret.length < 8 ? `(?<![\\w-])${literal}(?![\\w-])` : literal
}

function* findSecrets(settings: Settings, url: URL | undefined): Generator<string> {
  if (settings.apiKey) yield settings.apiKey
  for (const [key, { secret, suite }] of allSettings()) {
    const value = valueOfSetting(settings, key)
    if (secret && suite && typeof value === 'string') yield value
  }
  for (const [name, value] of Object.entries(settings.header ?? {})) {
    if (SECRET_NAME.test(name) || value.length >= 16) yield* [value, value.replace(/^\w+ /, '')]
  }
  yield* secretFields(settings.extraBody)
  yield* secretsInCommand(settings.launch)
  if (!url) return
  yield* secretFields(Object.fromEntries(url.searchParams))
  if (!url.username && !url.password) return
  const secret = url.password || url.username
  yield* [secret, decodeCredential(secret), basicCredentials(url)]
}

function* secretFields(value: unknown): Generator<string> {
  if (!isRecord(value)) return
  for (const [name, child] of Object.entries(value)) {
    if (typeof child === 'string' && SECRET_NAME.test(name)) yield child
    else yield* secretFields(child)
  }
}

function decodeCredential(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

export function basicCredentials(url: URL): string {
  const pair = [url.username, url.password].map(decodeCredential).join(':')
  return Buffer.from(pair).toString('base64')
}

/** The settings as a record keeps them. */
export function publicSettings(settings: Settings): Partial<Settings> {
  const kept = allSettings()
    .map(([key, { secret }]) => [key, secret ? undefined : valueOfSetting(settings, key)])
    .filter(([, value]) => value !== undefined)
  return createRedactor(settings)({
    ...Object.fromEntries(kept),
    ...(settings.baseUrl ? { baseUrl: repeatableUrl(settings.baseUrl) } : {}),
  })
}
