import { z } from 'zod'

const count = z.number().int().min(0)

/** A server's token probabilities on one series of prompts. */
export const probabilitiesSchema = z.object({
  /** The tokens that the prompts were sized to, or 0 for short ones. */
  depth: count,
  /** The exchanges of filler in them. Another server gets as many, whatever its tokenizer. */
  exchanges: count.max(1_000_000),
  /** The mean KL between two replies to one prompt. `null` when it was not measured. */
  noise: z.number().min(0).nullable(),
  /** The mean KL between a short prompt's reply alone and in a batch. */
  batchNoise: z.number().min(0).nullish(),
  /** A sample conversation as the server's chat template wrote it, where the server shows that. */
  template: z.string().optional(),
  /** One for each prompt, in order, with its positions packed into text. */
  replies: z.array(
    z.object({
      promptTokens: z.number().nullable(),
      positions: z.string(),
      /** The positions of a fixed text, for a model whose replies all open alike. */
      fixed: z.string().optional(),
    }),
  ),
})

export type Probabilities = z.infer<typeof probabilitiesSchema>
export type PackedReply = Probabilities['replies'][number]
