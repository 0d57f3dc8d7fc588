import { loadNow } from '../own-package.ts'

/** A short secret may be a plain word too, so it comes with the text that stands around it. */
export interface FoundSecret {
  before: string
  secret: string
  after: string
}

/**
 * What secretlint asks of whoever runs its rules. Its own runner is asynchronous, and keeps a
 * timing mark of every text for good.
 */
interface Rule {
  meta: { id: string }
  create(
    context: { createTranslator(): (id: string, data: object) => void; report(): void },
    options: object,
  ): { file?(source: { content: string; filePath: string; ext: string }): unknown }
}

/** Kinds that the release of secretlint for Node 20 has no rule for. Each names its `secret`. */
const MORE_KINDS = [
  /\b(?<secret>hf_[a-zA-Z]{34}|AIza[\w-]{35}|A[KS]IA[A-Z\d]{16}|glpat-[\w-]{20,})(?![\w-])/g,
  /\b(?<secret>(?:[sr]k_(?:live|test)_|gsk_|xai-|nvapi-|sk-)(?=[\w-]{0,60}\d)[\w-]{24,})/g,
  /\b(?<secret>eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,})/g,
  /\b(?:Bearer|Basic) (?<secret>(?=[\w+/.-]{0,60}\d)[\w+/.-]{20,})/g,
  // A line of `env` or of a .env file, where the value is no name and no call.
  /(?:(?:API|ACCESS|SECRET|PRIVATE|MASTER|ENCRYPTION)_?KEY|TOKEN|SECRET|PASSWORD|PASSWD)["']?(?:=|: ?)["']?(?![A-Z_]+\b|process\.|os\.|env\.)(?<secret>[\w+/!@#%^&*~-][\w+/!@#%^&*~.=-]{7,500})(?<!\.\.\.)(?![\w.([-])/g,
  /(?:api_?key|access_?key|secret|token|password)["']? ?[=:] ?["'](?<secret>(?=[\w+/-]{0,60}\d)[\w+/=-]{16,500})["']/gi,
  /\b[a-z+]{2,20}:\/\/[^\s:/@]{0,100}:(?<secret>[^\s/@${}<>]{4,200})@/g,
]
const UNMISTAKABLE = 16

export function findSecrets(texts: readonly string[]): FoundSecret[] {
  const content = texts
    // A picture holds none, and is most of the text where there is one.
    .filter((text) => !/^(data:[\w/+.-]+;base64,)?[\w+/]{2000}/.test(text))
    .join('\n\n')
    // Arguments and results are JSON inside a string, and agents number the lines of a file.
    .replace(/\\+([nrt"])/g, (_, letter) => (letter === '"' ? letter : '\n'))
    .replace(/^ *\d+(→|\t|[|:] )/gm, '')
  const more = MORE_KINDS.flatMap((kind) => [...content.matchAll(kind)]).map((match) =>
    within(match[0], match.groups?.secret ?? ''),
  )
  const all = [...reportedBySecretlint(content).flatMap(secretsOfReport), ...more]
  return [...new Map(all.map((found) => [found.before + found.secret, found])).values()]
}

function reportedBySecretlint(content: string): string[] {
  const { rules } = loadNow<{ rules: Rule[] }>('@secretlint/secretlint-rule-preset-recommend')
  const reported: string[] = []
  const context = {
    createTranslator: () => (_: string, data: object) => void reported.push(Object.values(data)[0]),
    report() {},
  }
  // A comment in a log must not turn the rules off.
  for (const rule of rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'))) {
    rule.create(context, {}).file?.({ content, filePath: 'log.txt', ext: '.txt' })
  }
  return reported
}

/** A rule reports a whole address, assignment or key block, of which only a part is secret. */
function secretsOfReport(reported: string): FoundSecret[] {
  if (reported.startsWith('-----')) {
    return (reported.match(/^[\w+/=]{8,}$/gm) ?? []).map((line) => within(line, line))
  }
  const [login, password] = /^[^:]+:\/\/[^:/]+:([^@]+)@/.exec(reported) ?? []
  if (login && password) return [within(login, password)]
  const secret = reported.replace(/^(_authToken=|https:\/\/hooks\.slack\.com\/services\/)/, '')
  return secret.includes('://') ? [] : [within(reported, secret.split(/\s/)[0] ?? '')]
}

function within(text: string, secret: string): FoundSecret {
  if (secret.length >= UNMISTAKABLE) return { before: '', secret, after: '' }
  const at = text.lastIndexOf(secret)
  // A quote may be escaped where the secret stands, so the context stops at one.
  const before = text.slice(0, at).replace(/^.*["']/s, '')
  return { before, secret, after: text.endsWith('@') ? '@' : '' }
}
