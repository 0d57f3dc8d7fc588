import { WIRE_FORMATS } from '../../src/client/formats.ts'
import type { Api } from '../../src/client/types.ts'
import type { CaseContext } from '../../src/run/case.ts'
import { variableOf } from '../../src/settings/setting.ts'
import { shellCommand } from '../../src/text/shell.ts'
import type { ProbeAttempt, RawExchange } from './attempt.ts'
import { nameOf } from './explain.ts'

/** A Markdown page for an upstream bug report: each request as a command, and its raw response. */
export function renderBugReport(
  title: string,
  explanation: string,
  attempts: readonly ProbeAttempt[],
  context: Pick<CaseContext, 'server' | 'settings'>,
): string {
  const { engine, version, model } = context.server.facts
  const sections = attempts.flatMap((attempt) => [
    `## ${nameOf(attempt)}: ${attempt.verdict.outcome}`,
    ...attempt.exchanges.flatMap((exchange) => [
      fenced('sh', curlCommand(exchange, attempt.api, context.settings)),
      exchange.status ? `HTTP ${exchange.status}` : 'No response came.',
      ...(exchange.response ? [fenced('text', exchange.response)] : []),
    ]),
  ])
  const server = `Server: ${engine} ${version ?? '(version unknown)'}\nModel: ${model}`
  return `${[`# ${title}`, fenced('text', `${server}\n\n${explanation}`), ...sections].join('\n\n')}\n`
}

/** Secrets stand as shell variables. The body goes through stdin, since it may be very long. */
function curlCommand(
  { url, body }: RawExchange,
  api: Api,
  settings: CaseContext['settings'],
): string {
  const key = settings.apiKey && `$${variableOf('apiKey')}`
  const headers = {
    'content-type': 'application/json',
    ...WIRE_FORMATS[api].headers?.(key),
    ...(key ? { authorization: `Bearer ${key}` } : {}),
    ...Object.fromEntries(
      Object.keys(settings.header ?? {}).map((name) => [
        name.toLowerCase(),
        `$HEADER_${name.replace(/\W/g, '_').toUpperCase()}`,
      ]),
    ),
  }
  const { username, password } = new URL(settings.baseUrl ?? url)
  const words = [
    shellCommand(['curl', '-sS', '-N', url.origin + url.pathname]) +
      (url.search ? '"?$QUERY"' : ''),
    ...(username || password ? ['-u "$CREDENTIALS"'] : []),
    ...Object.entries(headers).map(([name, value]) => `-H "${name}: ${value}"`),
    `--data-binary @- <<'JSON'\n${body}\nJSON`,
  ]
  return words.join(' \\\n  ')
}

function fenced(language: string, text: string): string {
  let fence = '```'
  for (const [run] of text.matchAll(/`{3,}/g)) if (run.length >= fence.length) fence = `${run}\``
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`
}
