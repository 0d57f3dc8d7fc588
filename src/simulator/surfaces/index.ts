import type { Surface } from '../surface.ts'
import { chatSurface } from './chat.ts'

export const SURFACES: Surface[] = [chatSurface]
