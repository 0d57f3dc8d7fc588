// SEAM: wired in already. Its owner replaces this file.
import { z } from 'zod'

export const trialsSchema = z.object({})
