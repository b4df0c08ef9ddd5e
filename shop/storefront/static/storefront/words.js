// The page's own language. The words are in shop/storefront/words.py.

const words = Object.assign({}, ...[...document.querySelectorAll("#words, #queue-words")].map(({ textContent }) => JSON.parse(textContent)));

export const say = (word, facts) => words[word].replace(/%\((\w+)\)s/g, (_, name) => facts[name]);

export function stockText(offer) {
  if (!offer) return say("withdrawn");
  if (!offer.available) return say(offer.held ? "all_held" : "sold_out");
  return offer.hidesCounts ? say("in_stock") : say("left", { count: offer.available });
}

/** Only if it differs, or a selection would be lost and a screen reader would start again. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
