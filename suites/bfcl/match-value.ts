import { areEqual, Float, isDict, kindOf, type LiteralKind } from './literals.ts'
import { type Parameter, TYPES } from './row.ts'

/** Says whether BFCL finds fault with an argument's type or with its value. */
export function findFault(
  given: unknown,
  parameter: Parameter,
  accepted: readonly unknown[],
): 'type' | 'value' | undefined {
  const [kind] = TYPES[parameter.type]
  const itemKind = kind === 'list' && parameter.items ? TYPES[parameter.items.type][0] : undefined
  const value = kind === 'float' && typeof given === 'number' ? new Float(given) : given
  const goldKind = kindOfGold(accepted)
  const typed = kindOf(value) === kind
  if (typed ? !hasItemsOfKind(value, itemKind, accepted) : kindOf(value) !== goldKind) return 'type'

  // An answer that departs from the schema is, to BFCL, a variable's name, which must be exact.
  const exact = !typed || (goldKind ?? kind) !== kind
  const matches = (gold: unknown): boolean =>
    exact ? areEqual(value, gold) : matchesLoosely(value, gold, itemKind)
  return accepted.some(matches) ? undefined : 'value'
}

function kindOfGold(accepted: readonly unknown[]): LiteralKind | undefined {
  const gold = accepted.find((value) => value !== '')
  return gold === undefined ? undefined : kindOf(gold)
}

/** Only one level is checked, and none where the argument is optional. */
function hasItemsOfKind(
  value: unknown,
  kind: LiteralKind | undefined,
  accepted: readonly unknown[],
) {
  if (!kind || !Array.isArray(value)) return true
  return accepted.some(
    (gold) =>
      !Array.isArray(gold) ||
      value.every((item) => [kind, kindOfGold(gold)].includes(kindOf(item))),
  )
}

function matchesLoosely(value: unknown, gold: unknown, itemKind: LiteralKind | undefined): boolean {
  if (isDict(value)) return matchesDict(value, gold)
  if (!Array.isArray(value)) return matchesText(value, gold)
  // The mark of an optional argument also stands for an empty list.
  const items = gold === '' ? [] : gold
  const matchesItem = itemKind === 'dict' ? matchesDict : matchesText
  return (
    Array.isArray(items) &&
    items.length === value.length &&
    value.every((item, at) => matchesItem(item, items[at]))
  )
}

/** `gold` holds a list of accepted values for each key. */
function matchesDict(value: unknown, gold: unknown): boolean {
  if (!isDict(value) || !isDict(gold)) return false
  const known = Object.keys(value).every((key) => Object.hasOwn(gold, key))
  return (
    known &&
    Object.entries(gold).every(([key, listed]) => {
      const accepted: unknown[] = Array.isArray(listed) ? listed : [listed]
      return Object.hasOwn(value, key)
        ? accepted.some((one) => matchesText(value[key], one))
        : accepted.includes('')
    })
  )
}

function matchesText(value: unknown, gold: unknown): boolean {
  return areEqual(standardise(value), standardise(gold))
}

function standardise(value: unknown): unknown {
  if (typeof value !== 'string') return value
  return value
    .replace(/[ ,./\-_*^]/g, '')
    .toLowerCase()
    .replaceAll("'", '"')
}
