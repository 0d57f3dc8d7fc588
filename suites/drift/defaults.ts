import { DEFAULT_LIMIT, DEFAULT_PATH_LIMIT } from '../../src/probabilities/shift.ts'
import type { DriftSettings } from './definition.ts'

const DEFAULT_DEPTHS = [2048, 8192, 16_384, 32_768]

export const limitOf = ({ driftLimit }: DriftSettings): number => driftLimit ?? DEFAULT_LIMIT
export const pathLimitOf = ({ driftLimit }: DriftSettings): number =>
  driftLimit ?? DEFAULT_PATH_LIMIT
export const depthsOf = ({ driftDepths }: DriftSettings): number[] => driftDepths ?? DEFAULT_DEPTHS
