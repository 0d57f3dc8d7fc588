/** As `Promise.all`, but it leaves nothing running when one of them fails. */
export async function allEnded<T>(started: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(started)
  return Promise.all(started)
}
