const total = (...values: number[]): number => values.reduce((a, b) => a + b, 0)

const FUNCTIONS: Record<string, (...values: number[]) => number> = {
  sqrt: Math.sqrt,
  abs: Math.abs,
  min: Math.min,
  max: Math.max,
  pow: Math.pow,
  float: Number,
  int: Math.trunc,
  sum: total,
  len: (...values) => values.length,
  mean: (...values) => total(...values) / values.length,
  average: (...values) => total(...values) / values.length,
  round: (value, digits = 0) => Number(value.toFixed(digits)),
}

/** Works out a sum that a model wrote, without running it as code. `NaN` when it is not one. */
export function evaluate(expression: string): number {
  // In a list, a comma before three digits parts two numbers.
  const hasList = /\[|\b(?:sum|mean|average|min|max)\(/.test(expression)
  const tokens =
    expression
      .replace(hasList ? /[[\]]/g : /(?<=\d)[,_](?=\d{3}(?!\d))/g, '')
      .replace(/[$€£]|\b(?:math|statistics|np)\.|=\s*$/gi, '')
      .replace(/[×·]|(?<![a-z])x|\bof\b/g, '*')
      .replace(/−/g, '-')
      .replace(/÷/g, '/')
      .match(/\d*\.?\d+(?:e[+-]?\d+)?|\*\*|[a-z]+|\S/gi) ?? []
  if (tokens.length > 500) return Number.NaN
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens[0] ?? '') ? tokens.shift() : undefined

  function sum(): number {
    let value = product()
    for (let sign = take('+', '-'); sign; sign = take('+', '-')) {
      value += sign === '+' ? product() : -product()
    }
    return value
  }

  function product(): number {
    let value = power()
    for (let sign = take('*', '/'); sign; sign = take('*', '/')) {
      value = sign === '*' ? value * power() : value / power()
    }
    return value
  }

  function power(): number {
    if (take('-')) return -power()
    const base = atom()
    const value = take('%') ? base / 100 : base
    return take('^', '**') ? value ** power() : value
  }

  function atom(): number {
    const name = take(...Object.keys(FUNCTIONS))
    if (!take('(')) return name ? Number.NaN : Number(tokens.shift())
    const values = [sum()]
    while (take(',')) values.push(sum())
    if (!take(')')) return Number.NaN
    return (name ? FUNCTIONS[name]?.(...values) : values[0]) ?? Number.NaN
  }

  const value = sum()
  // Twelve digits hide the binary noise in sums such as 0.1 + 0.2.
  return tokens.length === 0 ? Number(value.toPrecision(12)) : Number.NaN
}
