/** Questions need a person: a terminal at both ends, and no CI system that only imitates one. */
export function canAsk({ env, stdin, stdout }: NodeJS.Process = process): boolean {
  const inCi =
    !/^(|0|false)$/i.test(env.CI ?? '') ||
    Boolean(env.JENKINS_URL || env.TF_BUILD || env.TEAMCITY_VERSION)
  return stdin.isTTY === true && stdout.isTTY === true && env.TERM !== 'dumb' && !inCi
}
