import type { ToolSpec } from '../client/types.ts'
import type { Body } from '../shrink/paths.ts'

// A short way to write the profiles' many schemas.

export const DRAFT_2020 = { $schema: 'https://json-schema.org/draft/2020-12/schema' }
export const CLOSED = { additionalProperties: false }
export const OPEN = { additionalProperties: true }

export const string = (keywords: Body = {}): Body => ({ type: 'string', ...keywords })
export const number = (keywords: Body = {}): Body => ({ type: 'number', ...keywords })
export const integer = (keywords: Body = {}): Body => ({ type: 'integer', ...keywords })
export const boolean = (keywords: Body = {}): Body => ({ type: 'boolean', ...keywords })
export const array = (items: Body, keywords: Body = {}): Body => ({
  type: 'array',
  items,
  ...keywords,
})
export const choice = (words: string, keywords: Body = {}): Body =>
  string({ enum: words.split(' '), ...keywords })
export const anyOf = (...members: Body[]): Body => ({ anyOf: members })
export const orNull = (...members: Body[]): Body => anyOf(...members, { type: 'null' })

/** zod bounds every whole number by what JavaScript can hold. */
export const safeInteger = (least: Body = { minimum: 0 }): Body =>
  integer({ ...least, maximum: Number.MAX_SAFE_INTEGER })

const TYPES: Record<string, Body> = {
  string: string(),
  number: number(),
  integer: integer(),
  count: integer({ minimum: 1 }),
  boolean: boolean(),
  strings: array(string()),
}

/**
 * `plain` lists properties as `name` or `name:type`, and `others` gives theirs whole. A name that
 * ends in `!` is required.
 */
export function object(
  plain: string,
  others: Record<string, Body> = {},
  keywords: Body = {},
): Body {
  const listed = (plain.match(/\S+/g) ?? []).map((entry): [string, Body | undefined] => {
    const [name = '', type = 'string'] = entry.split(':')
    return [name, TYPES[type]]
  })
  const entries = [...listed, ...Object.entries(others)]
  const bare = (name: string): string => name.replace(/!$/, '')
  const required = entries.flatMap(([name]) => (name.endsWith('!') ? bare(name) : []))
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, schema]) => [bare(name), schema])),
    ...(required.length > 0 && { required }),
    ...keywords,
  }
}

/** Writes tools whose schemas all have these keywords at their root. */
export function toolsWith(
  root: Body,
): (name: string, description: string, ...shape: Parameters<typeof object>) => ToolSpec {
  return (name, description, plain, others, keywords) => ({
    name,
    description,
    parameters: object(plain, others, { ...root, ...keywords }),
  })
}
