import type { Reasoning } from '../../client/types.ts'
import type { Body } from '../../shrink/paths.ts'

export function inputMessage(role: string, ...texts: string[]): Body {
  return { type: 'message', role, content: texts.map((text) => ({ type: 'input_text', text })) }
}

/** Reasoning goes back in the place that it came in. */
export function reasoningItem({ text, fields, signature }: Reasoning): Body {
  const isSummary = fields.includes('summary')
  return {
    type: 'reasoning',
    summary: isSummary ? [{ type: 'summary_text', text }] : [],
    ...(!isSummary && { content: [{ type: 'reasoning_text', text }] }),
    encrypted_content: signature,
  }
}
