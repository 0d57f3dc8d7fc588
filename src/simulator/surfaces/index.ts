import type { Surface } from '../surface.ts'
import { chatSurface } from './chat.ts'
import { messagesSurface } from './messages.ts'
import { responsesSurface } from './responses.ts'

export const SURFACES: Surface[] = [chatSurface, messagesSurface, responsesSurface]
