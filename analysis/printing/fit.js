// Gives each text the largest type that fits its place, and names the cards where that is too small.
const POINT = 25.4 / 72; // sizes are in millimetres
const PIXEL = 25.4 / 96;
const RULES_HEIGHT = 250;
const warning = document.getElementById("small-type");
const smallest = warning.dataset.points * POINT;

// The largest size from low to high at which fits() holds, or else low. The element is left at it.
function fit(element, low, high, fits) {
  const fitsAt = (size) => {
    element.style.fontSize = `${size}mm`;
    return fits();
  };
  if (fitsAt(high)) return high;
  while (high - low > 0.02) {
    const middle = (low + high) / 2;
    if (fitsAt(middle)) low = middle;
    else high = middle;
  }
  fitsAt(low);
  return low;
}

// Lets long words break between syllables. Browsers lack the dictionaries to do so for every language.
function hyphenate(element) {
  const vowel = "[aeiouyàâéèêîôûаеёиоуыэюя]";
  const consonant = "[b-df-hj-np-tv-xzçб-джзк-нп-тф-щ]";
  const onset = `(?:[bcdfgpt]r|[bcfgp]l|[cpst]h|[бгдкптфх]р|[бгкпфх]л|ст|${consonant})`;
  const syllable = new RegExp(`(${vowel}[^\\s]*?)(?=${onset}${vowel})`, "giu");
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    text.data = text.data.replace(/\p{L}{13,}/gu, (word) => word[0] + word.slice(1).replace(syllable, "$1\u00ad"));
  }
}

// Words stay whole if legible type allows it. Else they are hyphenated, and at worst broken anywhere.
function fitWords(element, largest, fits) {
  const remedies = [() => {}, () => hyphenate(element), () => element.classList.add("broken")];
  let size;
  for (const remedy of remedies) {
    remedy();
    size = fit(element, 0.3, largest, fits);
    if (size >= Math.min(smallest, largest)) break;
  }
  return size;
}

function fitBox(box) {
  const content = box.firstElementChild;
  const height = (element) => element.getBoundingClientRect().height;
  return fitWords(box, Number(box.dataset.largest), () => height(content) <= height(box) && content.scrollWidth <= box.clientWidth);
}

// The copies of a card are measured once.
const kinds = new Map();
for (const box of document.querySelectorAll("[data-largest]")) {
  const key = box.closest(".card, .back").innerHTML + box.className;
  if (!kinds.has(key)) kinds.set(key, []);
  kinds.get(key).push(box);
}
const small = new Map();
for (const [box, ...copies] of kinds.values()) {
  const name = box.closest(".card")?.querySelector(".face").textContent.replaceAll("\u00ad", "");
  const points = Math.round((10 * fitBox(box)) / POINT) / 10;
  for (const copy of copies) copy.replaceWith(box.cloneNode(true));
  if (name && points < (small.get(name) ?? warning.dataset.points)) small.set(name, points);
}
const language = document.documentElement.lang;
warning.lastElementChild.textContent = [...small].map(([name, points]) => `${name} (${points.toLocaleString(language)} pt)`).join(", ");
warning.hidden = !small.size;

for (const list of document.querySelectorAll(".list")) {
  const width = (element) => element.getClientRects()[0].width; // within one column of the page
  const largest = parseFloat(getComputedStyle(list).fontSize) * PIXEL;
  fitWords(list, largest, () => width(list.firstElementChild) <= width(list) + 0.5);
}

// Rules that one page cannot hold in 8 pt run on to the next.
const rules = document.getElementById("rules");
fit(rules.querySelector("div"), 8 * POINT, 11 * POINT, () => rules.offsetHeight * PIXEL <= RULES_HEIGHT);
