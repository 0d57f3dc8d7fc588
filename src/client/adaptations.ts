import { formatCount } from '../text/format.ts'
import type { Api } from './types.ts'

type Body = Record<string, unknown>

/** A change to every request, which a server has shown that it needs. */
export type Adaptation =
  | { omit: string }
  /** OpenAI's newer name for `max_tokens` on Chat Completions. */
  | { rename: 'max_completion_tokens' }
  | { leastBudget: number }

/** Fields of ours without which a reply still means the same. */
const OPTIONAL_FIELDS = [
  ...['seed', 'chat_template_kwargs', 'thinking', 'reasoning', 'reasoning_effort'],
  ...['stream_options', 'store', 'top_k', 'min_p', 'top_p', 'temperature'],
]
const BUDGET = /max_(completion_|output_)?tokens|output (budget|limit)/i
const TOO_SMALL =
  /below|minimum|at least|(>|\\u003e)|(greater|more|larger) than|too (small|low)|higher max_/i
/** The least that OpenAI's Responses API takes. */
const USUAL_LEAST = 16

/** What might satisfy a server that refused `body` with these words. `fixed` fields must stay. */
export function proposeAdaptation(said: string, body: Body, fixed: Body): Adaptation | undefined {
  const isOurs = (field: string): boolean => field in body && !(field in fixed)
  const names = (field: string): boolean =>
    new RegExp(`(?<![a-z_])${field}(?![a-z_])`, 'i').test(said)
  const budgetField = Object.keys(body).find((field) => BUDGET.test(field) && isOurs(field))
  if (budgetField && BUDGET.test(said) && TOO_SMALL.test(said)) {
    const sent = Number(body[budgetField])
    const [, above, least] =
      /(?:(> ?|than )|>= ?|least |to |minimum\D{0,12})(\d{1,4})\b/i.exec(said) ?? []
    const named = Number(least) + (above ? 1 : 0)
    const leastBudget = named > sent ? named : sent < USUAL_LEAST ? USUAL_LEAST : sent * 4
    if (leastBudget <= 1024) return { leastBudget }
  }
  const omit = OPTIONAL_FIELDS.find((field) => isOurs(field) && names(field))
  if (omit) return { omit }
  if (budgetField === 'max_tokens' && names(budgetField)) return { rename: 'max_completion_tokens' }
  return undefined
}

/** Under this, most replies would be cut off and the model blamed. */
const LEAST_CAP = 256

/** The most output that a server takes, by its refusal of `sent`. A full window is no such cap. */
export function findBudgetCap(said: string, sent: number): number | undefined {
  const isCap = BUDGET.test(said) || /maxOutputTokens|(completion|output) tokens/i.test(said)
  if (!isCap || /context|prompt|input.tokens|model.len/i.test(said)) return undefined
  const named = (said.replace(/(?<=\d),(?=\d{3}\b)/g, '').match(/(?<![\w-])\d+\b/g) ?? [])
    .map((digits) => Number(digits) - Number(/exclusive|less than \W?\d/i.test(said)))
    .filter((tokens) => tokens >= LEAST_CAP && tokens < sent - 1)
  return named.length > 0 ? Math.max(...named) : undefined
}

export function adaptFields(body: Body, api: Api, adaptations: readonly Adaptation[]): Body {
  const adapted = { ...body }
  for (const adaptation of adaptations) {
    if ('omit' in adaptation) delete adapted[adaptation.omit]
    if ('rename' in adaptation && api === 'chat' && 'max_tokens' in adapted) {
      adapted[adaptation.rename] = adapted.max_tokens
      delete adapted.max_tokens
    }
  }
  return adapted
}

export function adaptBudget(maxTokens: number, adaptations: readonly Adaptation[]): number {
  return Math.max(
    maxTokens,
    ...adaptations.map((one) => ('leastBudget' in one ? one.leastBudget : 0)),
  )
}

export function describeAdaptation(adaptation: Adaptation): string {
  if ('omit' in adaptation) return `${adaptation.omit} is left out`
  if ('rename' in adaptation) return `max_tokens goes as ${adaptation.rename}`
  return `no output budget is under ${formatCount(adaptation.leastBudget)}`
}
