import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv'
import { messageOf, UsageError } from './errors.ts'
import { isRecord, listAt, textAt, tryParseJson, valueAt } from './json.ts'
import { loadNow } from './own-package.ts'
import { shorten } from './text/format.ts'
import { limitPattern } from './time-limit.ts'

/** Says in plain words how a value breaks a schema. A valid value gives an empty list. */
export type SchemaCheck = (value: unknown) => string[]

const DRAFTS = { 7: 'ajv', 2019: 'ajv/dist/2019.js', 2020: 'ajv/dist/2020.js' }
const MAX_KEPT = 1000

const compiled = new Map<string, SchemaCheck>()

/**
 * Compiles a user's JSON Schema, of draft 7, 2019 or 2020. Unknown keywords and formats are
 * passed over, and nothing is coerced. `owner` names the schema in the error for a broken one.
 */
export function compileJsonSchema(schema: object, owner: string): SchemaCheck {
  const text = JSON.stringify(schema)
  let check = compiled.get(text)
  if (!check) {
    const validate = compile(JSON.parse(text), owner)
    check = (value) => (validate(value) ? [] : describeErrors(validate.errors ?? []))
    if (compiled.size >= MAX_KEPT) compiled.clear()
    compiled.set(text, check)
  }
  return check
}

/** What to add to a type error when the value would have been right without its quotes. */
export function quotedJsonHint(value: unknown): string {
  const isQuoted = typeof value === 'string' && tryParseJson(value) !== undefined
  return isQuoted ? " (it is JSON inside a string, which points at the server's parser)" : ''
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  meta: false,
  validateSchema: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  multipleOfPrecision: 9,
  code: { regExp: Object.assign(toRegExp, { code: 'toRegExp' }) },
}

function compile({ $schema, ...schema }: Record<string, unknown>, owner: string): ValidateFunction {
  refuseEndlessRef(schema, owner)
  modernize(schema)
  const named = /draft-0|2019/.exec(String($schema))?.[0]
  // Without `$schema`, only a list under `items` shows the older drafts, and 2020 refuses it.
  const drafts = named
    ? [named === '2019' ? DRAFTS[2019] : DRAFTS[7]]
    : [DRAFTS[2020], DRAFTS[2019]]
  let failure: unknown
  for (const draft of drafts) {
    const ajv = new (loadNow<typeof Ajv>(draft))(OPTIONS)
    loadNow<(ajv: Ajv) => void>('ajv-formats')(ajv)
    try {
      return ajv.removeKeyword('id').compile(schema)
    } catch (error) {
      failure ??= error
    }
  }
  throw new UsageError(`The JSON Schema of ${owner} is not valid: ${messageOf(failure)}.`)
}

/** Patterns are often written for Python. One that JavaScript cannot read forbids nothing. */
function toRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  for (const flags of ['u', '']) {
    try {
      // Ajv tells patterns apart by their text.
      return { test: limitPattern(new RegExp(pattern, flags)), toString: () => pattern }
    } catch {}
  }
  return /(?:)/
}

/** A `$ref` may lead back to itself by way of a property or an item. On the same value it never ends. */
export function refuseEndlessRef(root: unknown, owner: string): void {
  const sound = new Set<unknown>()
  const follow = (schema: unknown, trail: unknown[]): void => {
    if (!isRecord(schema) || sound.has(schema)) return
    if (trail.includes(schema)) {
      throw new UsageError(
        `The JSON Schema of ${owner} has a $ref that leads only to itself. Point it at a real schema.`,
      )
    }
    const [start, ...pointer] = textAt(schema, '$ref')?.split('/') ?? []
    const onSameValue = [
      start === '#' && valueAt(root, ...pointer.map(unescapePointer)),
      ...['not', 'if', 'then', 'else'].map((key) => schema[key]),
      ...['allOf', 'anyOf', 'oneOf'].flatMap((key) => listAt(schema, key)),
    ]
    for (const next of onSameValue) follow(next, [...trail, schema])
    sound.add(schema)
  }
  const visit = (part: unknown): void => {
    follow(part, [])
    if (typeof part === 'object' && part !== null) Object.values(part).forEach(visit)
  }
  visit(root)
}

const unescapePointer = (key: string): string => key.replaceAll('~1', '/').replaceAll('~0', '~')

const HOLDS_DATA = ['const', 'enum', 'default', 'examples']
const HOLDS_NAMES = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']

/** Rewrites the habits of OpenAPI and of draft 4, which real tool lists have and Ajv refuses. */
function modernize(schema: unknown): void {
  if (Array.isArray(schema)) schema.forEach(modernize)
  if (!isRecord(schema)) return
  delete schema.$async
  if (schema.type === undefined) delete schema.nullable
  if (typeof schema.required === 'boolean' || schema.required === null) delete schema.required
  for (const [flag, limit] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof schema[flag] === 'boolean') schema[flag] = schema[flag] ? schema[limit] : undefined
  }
  for (const [key, part] of Object.entries(schema)) {
    if (HOLDS_DATA.includes(key)) continue
    modernize(HOLDS_NAMES.includes(key) && isRecord(part) ? Object.values(part) : part)
  }
}

function describeErrors(errors: ErrorObject[]): string[] {
  // The faults of each branch of a choice would contradict each other.
  const choices = errors.filter(({ keyword }) => keyword === 'anyOf' || keyword === 'oneOf')
  const own = errors.filter(
    (error) =>
      error.keyword !== 'if' &&
      !choices.some(({ schemaPath }) => error.schemaPath.startsWith(`${schemaPath}/`)),
  )
  return [...new Set(own.map(describeError))]
}

function describeError({ instancePath, keyword, params, message, data }: ErrorObject): string {
  const path = instancePath.split('/').slice(1).map(unescapePointer)
  const at = (...keys: string[]): string =>
    shorten([...path, ...keys].join('.'), 120) || 'the value'
  const unknown = params.additionalProperty ?? params.unevaluatedProperty
  if (keyword === 'required') return `${at(params.missingProperty)} is missing`
  if (unknown !== undefined) return `${at(unknown)} is not allowed`
  const show = (value: unknown): string => shorten(String(JSON.stringify(value)), 80)
  const rules: Record<string, () => string> = {
    type: () => `must be of type ${[params.type].flat().join(' or ')}${quotedJsonHint(data)}`,
    enum: () => `must be one of ${show(params.allowedValues)}`,
    const: () => `must be ${show(params.allowedValue)}`,
    anyOf: () => `fits none of its allowed forms${quotedJsonHint(data)}`,
    oneOf: () => 'must fit exactly one of its allowed forms',
  }
  return `${at()} is ${show(data)}, and ${rules[keyword]?.() ?? message}`
}
