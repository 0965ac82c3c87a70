// The page's words. The server fills in the messages of its language.

/** @type {Record<string, string>} */
const MESSAGES = {/* messages */};

/**
 * A message by its name, or a text that the server sends in English. Any other text stays.
 * @param {string} name
 * @param {Record<string, unknown>} variables
 */
export function say(name, variables = {}) {
  const message = Object.hasOwn(MESSAGES, name) ? MESSAGES[name] : undefined;
  return message?.replace(/\{\$(\w+)\}/g, (_, variable) => String(variables[variable])) ?? name;
}

/**
 * A move with the language's letters for the pieces.
 * @param {string} san
 */
export function notation(san) {
  const letters = [...say("page-piece-letters")];
  return san.replace(/[KQRBN]/g, (letter) => letters["KQRBN".indexOf(letter)] ?? letter);
}
