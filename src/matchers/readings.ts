import { datesIn, timesIn } from './dates-and-times.ts'
import { type Figure, figuresIn, isRounding, isWorth } from './figures.ts'
import { alternativesTo, isDenied, rangeWith } from './hedges.ts'
import { CODE, isDate, isTime, mentions, placesOf } from './mentions.ts'
import { peersOf } from './peers.ts'
import { apartFrom, around, plainText, type Span } from './plain-text.ts'
import { findRival, isAlike, isRate, knownNumbers, nounAfter } from './rival-figures.ts'
import { convert } from './units.ts'

/** What a text has to say about one value. */
export interface ValueMentions {
  plain: string
  places: Span[]
  /** A word or an id may rightly follow "no" or "not", unless another is offered in its place. */
  isDeniable: boolean
  /** The fault, when the right number stands there with a wrong unit. */
  otherUnit?: string
  alternatives(place: Span): Span[]
  /** A value of the same kind that the model was not told, and that nothing explains. */
  rival(told: () => string, isNear: (peer: Span) => boolean): Span | undefined
}

/** After one of these, a bare number is a name and no amount. */
const NUMBERED =
  /(?:\b(?:error|code|station|clause|section|page|line|version|ref|id|job)\.?:? |#)$/i

export function readNumber(
  plain: string,
  value: number,
  reference: readonly string[],
): ValueMentions {
  const right = plainText(reference.join('\n'))
  const model = figuresIn(right).filter((figure) => isWorth(figure, value))
  const units = model.flatMap(({ unit }) => unit ?? [])
  // Of a date or a time, only the year is a number of its own.
  const figures = figuresIn(plain).filter(
    ({ form, values: [own = 0] }) => form !== 'moment' || own > 999,
  )
  const equal = figures.filter((figure) => isWorth(figure, value))
  const isPlace = (figure: Figure): boolean => {
    if (units.length === 0) return isWorth(figure, value)
    if (!figure.unit) return isWorth(figure, value) && !NUMBERED.test(around(plain, figure).before)
    const converted = convert(value, units[0], figure.unit)
    return units.includes(figure.unit)
      ? isWorth(figure, value)
      : converted !== undefined && isWorth(figure, converted)
  }
  const places = figures.filter(isPlace)
  const misread = equal.find((figure) => figure.unit)
  const unit = units[0] ?? places.find((place) => place.unit)?.unit
  const peers = figures.filter(
    (one) => !one.unit || one.unit === unit || isWorth(one, value) || places.includes(one),
  )
  const nouns = [
    ...model.map((figure) => nounAfter(right, figure)),
    ...places.map((place) => nounAfter(plain, place)),
  ].filter((noun) => noun !== undefined)
  // "$255.73 or $260" is a choice, and "$255.73, or about $260" is not.
  const isRough = (peer: Figure): boolean =>
    Math.abs((peer.values[0] ?? 0) - value) < 1 ||
    !/\d or $/.test(around(plain, peer).before) ||
    /^[ ,(]*(?:round|to the near|if|rough|approx|or so)/.test(around(plain, peer).after)
  const differs = (peer: Figure): boolean =>
    !places.includes(peer) &&
    !(isRounding(peer, value) && isRough(peer)) &&
    !isRate(plain, peer) &&
    (peer.unit !== undefined ||
      isAlike(peer.values[0] ?? 0, value) ||
      /\beither \W?\d/i.test(plain))
  return {
    plain,
    places,
    isDeniable: true,
    otherUnit: misread && `gives ${value} in ${misread.unit}, where it is in ${unit}`,
    alternatives: (place) =>
      [alternativesTo, rangeWith]
        .flatMap((find) => find(plain, place as Figure, peers))
        .filter(differs),
    rival: (told, isNear) =>
      places.length > 0 || unit
        ? findRival(
            plain,
            apartFrom(figures, places).filter(isNear),
            { value, unit, places, nouns },
            () => knownNumbers(told()),
          )
        : undefined,
  }
}

export function readText(plain: string, value: string): ValueMentions {
  const places = placesOf(plain, value)
  const rest = apartFrom(peersOf(plain, value), places)
  const peers = [...places, ...rest].sort((a, b) => a.start - b.start)
  const finders = isDate(value) ? [alternativesTo, rangeWith] : [alternativesTo]
  // To ask the user which of several is meant is no hedge.
  const isAsked = ({ end }: Span): boolean => /^[^.!\n]{0,200}\?/.test(plain.slice(end, end + 201))
  return {
    plain,
    places,
    isDeniable: rest.length > 0,
    alternatives: (place) =>
      isAsked(place)
        ? []
        : finders
            .flatMap((find) => find(plain, place, peers))
            .filter((peer) => !places.includes(peer)),
    rival(told, isNear) {
      const isOpen = (peer: Span): boolean => isNear(peer) && !isDenied(plain, peer)
      if (CODE.test(value)) {
        return rest.find(
          (peer) => isOpen(peer) && !mentions(told(), plain.slice(peer.start, peer.end)),
        )
      }
      if (isTime(value)) {
        // Two times are as often a start and an end, or one moment in two zones.
        if (places.some((place) => !/\([^)]*$/.test(around(plain, place).before))) return undefined
        return timesIn(plain).find((time) => {
          const { before, after } = around(plain, time)
          return (
            rest.some(({ start }) => start === time.start) &&
            isOpen(time) &&
            /(?<!\b(?:ends?|ending|finish\w*|over|wraps?|if|would|reminder|arrive)\b.*)\bat $/i.test(
              before,
            ) &&
            !/^ (?:\p{Lu}|in |your |local)/u.test(after) &&
            !mentions(told(), time.readings[0] ?? '')
          )
        })
      }
      if (!isDate(value)) return undefined
      const days = datesIn(plainText(`${told()}\n${value}`)).flatMap(({ readings }) =>
        readings.map((day) => day.slice(-5)),
      )
      const isAdvice = (date: Span): boolean =>
        date.start > (places[0]?.start ?? Infinity) &&
        /\b(?:if|by|after|until|before|than)\b/i.test(around(plain, date).before)
      return datesIn(plain).find(
        (date) =>
          isOpen(date) &&
          !isAdvice(date) &&
          !date.readings.some((day) => days.includes(day.slice(-5))),
      )
    },
  }
}
