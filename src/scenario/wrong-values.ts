import { isRecord, listAt, valueAt } from '../json.ts'

/** A number, date, time, address or id. */
const FIGURE = /[\w@.,:-]*\d[\w@-]*/g

/** The text with one of its figures off by a digit, once for each figure that `counts`. */
export function withWrongFigure(text: string, counts = (_figure: string) => true): string[] {
  return [...new Set(text.match(FIGURE))].filter(counts).map((figure) => {
    const wrong = offByOne(figure)
    return text.replace(FIGURE, (found) => (found === figure ? wrong : found))
  })
}

export function offByOne(figure: string): string {
  return figure.replace(/\d(?=\D*$)/, (digit) => String(digit === '9' ? 8 : +digit + 1))
}

/** Values that each differ from this one in one place, and keep to its JSON Schema's type. */
export function wrongValues(value: unknown, schema?: unknown): unknown[] {
  const choices = listAt(schema, 'enum')
  if (choices.length > 0) return choices.filter((choice) => choice !== value).slice(0, 1)
  if (typeof value === 'number') return [value + 1]
  if (typeof value === 'boolean') return [!value]
  if (typeof value === 'string') return ['something else', ...withWrongFigure(value)]
  if (Array.isArray(value)) {
    return value.flatMap((item, at) =>
      wrongValues(item, valueAt(schema, 'items')).map((wrong) => value.with(at, wrong)),
    )
  }
  return Object.entries(isRecord(value) ? value : {}).flatMap(([key, item]) =>
    wrongValues(item, valueAt(schema, 'properties', key)).map((wrong) => ({
      ...(value as object),
      [key]: wrong,
    })),
  )
}
