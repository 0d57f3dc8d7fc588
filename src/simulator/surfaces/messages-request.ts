import { textOfParts } from '../../client/draft.ts'
import type { Message, WireRequest } from '../../client/types.ts'
import { listAt, textAt, valueAt } from '../../json.ts'
import { decodeParts, decodeRequest, decodeResult } from './request.ts'

export function decodeMessagesRequest(body: unknown): WireRequest {
  return decodeRequest(body, {
    api: 'messages',
    system: valueAt(body, 'system'),
    messages: listAt(body, 'messages').flatMap(decodeTurn),
    schema: valueAt(body, 'output_config', 'format', 'schema'),
    budget: valueAt(body, 'max_tokens'),
  })
}

function decodeTurn(turn: unknown): Message[] {
  const role = textAt(turn, 'role')
  const content = valueAt(turn, 'content')
  const blocks = (type: string): unknown[] =>
    listAt(content).filter((block) => textAt(block, 'type') === type)

  if (role === 'user') {
    const results = blocks('tool_result').map(
      (block): Message => ({
        role: 'tool',
        callId: textAt(block, 'tool_use_id') ?? '',
        ...decodeResult(valueAt(block, 'content')),
      }),
    )
    const said = decodeParts(content)
    return results.length > 0 && said === '' ? results : [...results, { role, content: said }]
  }
  if (role === 'system') return [{ role, content: textOfParts(content) }]
  if (role !== 'assistant') throw new Error(`Unexpected message role: ${role}`)

  const thought = textAt(blocks('thinking')[0], 'thinking')
  const calls = blocks('tool_use').map((block) => ({
    id: textAt(block, 'id') ?? '',
    name: textAt(block, 'name') ?? '',
    arguments: JSON.stringify(valueAt(block, 'input') ?? {}),
  }))
  return [
    {
      role,
      content: textOfParts(content),
      reasoning: thought ? { text: thought, fields: [] } : undefined,
      calls: calls.length > 0 ? calls : undefined,
    },
  ]
}
