// Text from a design only ever becomes text nodes, never markup.
export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child != null && child !== false));
  return made;
}

export const button = (text, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, text);

export async function ask(act, values = {}) {
  let response;
  try {
    response = await fetch(act, { method: "POST", body: JSON.stringify(values) });
  } catch {
    throw new Error("The lab has stopped. Start it again with assay lab; your edits are kept.");
  }
  const answer = await response.json().catch(() => ({ error: "The lab failed. Its terminal says why." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function notice(isWrong, ...parts) {
  Object.assign($("#notice"), { hidden: !parts.length, className: isWrong ? "wrong" : "" }).replaceChildren(...parts);
}

// Fills a line that has words and a bar. With no work the bar is hidden, and with no share done it only moves.
export function showProgress(line, words, work) {
  const bar = line.querySelector("progress");
  line.querySelector("span").textContent = words;
  bar.hidden = !work;
  if (work?.done) bar.value = work.done;
  else bar.removeAttribute("value");
}

// For a control that may take a while: says so, takes no second press, and shows a refusal.
let isBusy = false;
export async function attempt(work, meanwhile = "Working…") {
  if (isBusy) return;
  isBusy = true;
  notice(false);
  const timer = setTimeout(() => notice(false, meanwhile), 400);
  try {
    const result = await work().finally(() => clearTimeout(timer));
    notice(false);
    return result ?? true;
  } catch (error) {
    notice(true, error.message);
  } finally {
    isBusy = false;
  }
}
