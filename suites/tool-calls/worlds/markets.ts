import { z } from 'zod'
import { defineTool, type Random, type Tool } from '../../../src/index.ts'
import { holds } from '../checks.ts'

export interface Stock {
  ticker: string
  company: string
  price: number
}

/** Invented companies, so that no price can come from memory. */
const LISTINGS = {
  NRVA: 'Norvana Systems',
  QLTX: 'Quiltex Materials',
  BRMO: 'Bramio Foods',
  HLDR: 'Helidor Energy',
  TSKL: 'Tessikal Labs',
  WVRN: 'Wavern Freight',
}

export function createStocks(random: Random): Stock[] {
  return random.shuffle(Object.entries(LISTINGS)).map(([ticker, company]) => ({
    ticker,
    company,
    price: random.int(10_000, 89_999) / 100,
  }))
}

export const getStockPrice = defineTool({
  name: 'get_stock_price',
  description: 'Get the latest share price for a ticker symbol.',
  parameters: z.object({ ticker: z.string() }),
})

export function marketTool(stocks: readonly Stock[]): Tool {
  return getStockPrice.returns(({ ticker }) => {
    const stock = stocks.find((known) => holds(ticker, known.ticker))
    if (!stock) return { error: `${ticker} is not a known ticker symbol.` }
    return {
      ...stock,
      currency: 'USD',
      quote: { exchange: 'XNAS', as_of: '2026-04-15T09:29:58Z' },
    }
  })
}
