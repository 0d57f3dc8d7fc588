import { chatFormat } from './chat/format.ts'
import type { Api } from './types.ts'
import type { WireFormat } from './wire-format.ts'

export const WIRE_FORMATS: Partial<Record<Api, WireFormat>> = { chat: chatFormat }
