// SEAM: wired in already. Its owner replaces this file.
export const launch = {}
