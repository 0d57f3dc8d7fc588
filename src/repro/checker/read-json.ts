/**
 * A strict JSON reader in awk. `parse(text, at)` spreads a value over arrays by path: its type in
 * T, its text in V, its length in N and an object's keys in K. It works on bytes, under LC_ALL=C.
 */
export const READ_JSON = String.raw`
function parse(text, at) {
  SRC = text; POS = 1; BAD = 0
  value(at, 0); blank()
  return !BAD && POS > length(SRC)
}
function blank() { while (POS <= length(SRC) && index(" \t\r\n", substr(SRC, POS, 1))) POS++ }
function take(mark) { blank(); if (substr(SRC, POS, 1) != mark) return 0; POS++; return 1 }
function value(at, depth,   key, word) {
  N[at] = 0; V[at] = ""
  if (depth > 100) BAD = 1
  else if (take("{")) {
    T[at] = "object"
    if (take("}")) return
    do {
      if (!take("\"")) { BAD = 1; return }
      key = string(); K[at, ++N[at]] = key
      if (take(":")) value(at "/" key, depth + 1); else BAD = 1
    } while (!BAD && take(","))
    if (!take("}")) BAD = 1
  } else if (take("[")) {
    T[at] = "array"
    if (take("]")) return
    do { key = N[at]++; value(at "/" key, depth + 1) } while (!BAD && take(","))
    if (!take("]")) BAD = 1
  } else if (take("\"")) { T[at] = "string"; V[at] = string() }
  else if (match(substr(SRC, POS, 400), /^(true|false|null|NaN|-?Infinity|-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?)/)) {
    word = substr(SRC, POS, RLENGTH); POS += RLENGTH; V[at] = word
    T[at] = word == "null" ? "null" : word ~ /^[tf]/ ? "boolean" : "number"
    if (word ~ /[NI]/) { DEFECT["non-finite-number"] = 1; if (STRICT) BAD = 1 }
  } else BAD = 1
}
function string(   out, part, mark) {
  for (out = ""; POS <= length(SRC); ) {
    part = substr(SRC, POS, 256)
    if (!match(part, /["\\\n\t]/)) { out = out part; POS += length(part); continue }
    out = out substr(part, 1, RSTART - 1); mark = substr(part, RSTART, 1); POS += RSTART
    if (mark == "\"") return out
    if (mark != "\\") break
    mark = substr(SRC, POS++, 1)
    if (mark == "u") out = out unicode()
    else if (mark != "" && index("\"\\/bfnrt", mark)) out = out substr("\"\\/\b\f\n\r\t", index("\"\\/bfnrt", mark), 1)
    else break
  }
  BAD = 1
}
function hex(   i, code) {
  for (i = 0; i < 4; i++) code = code * 16 + index("0123456789abcdef", tolower(substr(SRC, POS++, 1))) - 1
  return code
}
function unicode(   code, tail, lead, room) {
  code = hex()
  if (code >= 55296 && code < 56320 && substr(SRC, POS, 2) == "\\u") { POS += 2; code = 65536 + (code - 55296) * 1024 + hex() - 56320 }
  if (code < 128) return code > 0 ? sprintf("%c", code) : "\\0"
  lead = 128
  for (room = 64; code >= room; room /= 2) { tail = sprintf("%c", 128 + code % 64) tail; code = int(code / 64); lead += room }
  return sprintf("%c", lead + code) tail
}
function text(at) { return T[at] == "string" ? V[at] : "" }
function count(at) { return T[at] == "number" ? V[at] + 0 : 0 }
function items(at) { return T[at] == "array" ? N[at] : 0 }
function given(at) { return T[at] != "" && T[at] != "null" }
function quoted(s) { gsub(/\\/, "&&", s); gsub(/"/, "\\\"", s); gsub(/\n/, "\\n", s); gsub(/\t/, "\\t", s); return "\"" s "\"" }
# The same text for equal values, whatever the spacing and the order of keys.
function canonical(at,   i, j, keys, out) {
  if (T[at] == "string") return quoted(V[at])
  if (T[at] == "number") return sprintf("%.17g", V[at])
  if (T[at] == "array") {
    for (i = 0; i < N[at]; i++) out = out (i ? "," : "") canonical(at "/" i)
    return "[" out "]"
  }
  if (T[at] != "object") return V[at]
  for (i = 1; i <= N[at]; i++) {
    for (j = i; j > 1 && (keys[j - 1] "") > (K[at, i] ""); j--) keys[j] = keys[j - 1]
    keys[j] = K[at, i]
  }
  for (i = 1; i <= N[at]; i++) out = out (i > 1 ? "," : "") quoted(keys[i]) ":" canonical(at "/" keys[i])
  return "{" out "}"
}
# Gives the path of what a model wrote, or "" when that is not JSON.
function written(source,   at, ok) {
  at = "w" (++WRITTEN); STRICT = 1; ok = parse(source, at); STRICT = 0
  return ok ? at : ""
}
# Checks types, enums, required and unknown keys, alternatives and references. Other keywords pass.
function fits(at, schema, root, depth,   i, ok, key, list) {
  if (T[schema] != "object" || depth > 40) return V[schema] != "false"
  if (text(schema "/$ref") ~ /^#/ && !fits(at, root substr(V[schema "/$ref"], 2), root, depth + 1)) return 0
  list = canonical(schema "/type")
  if (list != "" && !index(list, "\"" T[at] "\"") && !(index(list, "integer") && T[at] == "number" && V[at] % 1 == 0)) return 0
  ok = !items(schema "/enum")
  for (i = 0; i < items(schema "/enum"); i++) if (canonical(schema "/enum/" i) == canonical(at)) ok = 1
  if (!ok) return 0
  list = schema (items(schema "/anyOf") ? "/anyOf" : "/oneOf"); ok = !items(list)
  for (i = 0; i < items(list); i++) if (fits(at, list "/" i, root, depth + 1)) ok = 1
  if (!ok) return 0
  for (i = 0; i < items(at); i++) if (!fits(at "/" i, schema "/items", root, depth + 1)) return 0
  if (T[at] != "object") return 1
  for (i = 0; i < items(schema "/required"); i++) if (T[at "/" V[schema "/required/" i]] == "") return 0
  for (i = 1; i <= N[at]; i++) {
    key = schema "/properties/" K[at, i]
    if (!fits(at "/" K[at, i], T[key] != "" ? key : schema "/additionalProperties", root, depth + 1)) return 0
  }
  return 1
}
`
