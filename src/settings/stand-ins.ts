import { createHash } from 'node:crypto'
import { stringsIn } from '../json.ts'
import { mapStrings } from '../json-as-written.ts'
import { findSecrets } from './find-secrets.ts'

/** What tells the kind of a key, and is no secret. */
const KIND =
  /^(sk-ant-[a-z]+\d*-|sk-(proj|svcacct|admin|or-v1)-|github_pat_|[a-z]{2,6}(_(live|test|api))?[-_]|SG\.|A[KS]IA|AIza|eyJ)(?=.{16})/
const ALPHABETS = ['0123456789', 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
/** Enough to keep two secrets apart, and too few to confirm a guess at one. */
const SEED_CHARACTERS = 2

/** Replaces each secret that the rules know, wherever in the value it shows, by one of its shape. */
export function withStandIns<T>(value: T): T {
  const found = findSecrets(stringsIn(value)).sort((a, b) => b.secret.length - a.secret.length)
  const changes = found
    .map(({ before, secret, after }) =>
      [secret, standIn(secret)].map((one) => before + one + after),
    )
    .filter(([from, to]) => from !== to)
  if (changes.length === 0) return value
  const replace = (text: string, [from = '', to = '']: string[]): string =>
    text.replaceAll(from, () => to)
  return mapStrings(value, (text) => changes.reduce(replace, text))
}

/**
 * A secret always gets the same stand-in, so a history keeps its prefix and an edit still finds its
 * text. The first characters seed the others, so a stand-in is told from a secret and is left alone.
 */
function standIn(secret: string): string {
  const kind = KIND.exec(secret)?.[0] ?? ''
  const rest = secret.slice(kind.length)
  const [head, tail] = [rest.slice(0, SEED_CHARACTERS), rest.slice(SEED_CHARACTERS)]
  if (scramble(tail, head) === tail) return secret
  const seed = scramble(head, secret)
  return kind + seed + scramble(tail, seed)
}

function scramble(text: string, seed: string): string {
  const bytes = createHash('shake256', { outputLength: text.length + 1 })
    .update(seed)
    .digest()
  return text.replace(/[a-z\d]/gi, (character, at: number) => {
    const alphabet = ALPHABETS.find((one) => one.includes(character)) ?? character
    return alphabet.charAt((bytes[at] ?? 0) % alphabet.length)
  })
}
