// A group of controls that takes one press of Tab. The arrow keys, or typing a name, go among them.
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TYPING_MILLISECONDS = 800;

export const controlsOf = (group) => [...group.querySelectorAll("button, [role=button]")];

// Makes one control the group's stop for Tab: this one, or else the first.
export function setTabStop(group, control) {
  const controls = controlsOf(group);
  for (const each of controls) each.tabIndex = each === (control ?? controls[0]) ? 0 : -1;
}

// The nearest control in a direction. Where a row ends, left and right go on in reading order.
function neighbour(controls, from, [right, down]) {
  const here = from.getBoundingClientRect();
  const distance = (control) => {
    const there = control.getBoundingClientRect();
    const across = (there.left + there.right - here.left - here.right) / 2;
    const below = down > 0 ? there.top - here.bottom : here.top - there.bottom;
    if (down) return below > -here.height / 2 ? 3 * below + Math.abs(across) : Infinity;
    return right * across > 1 && there.top < here.bottom && there.bottom > here.top ? right * across : Infinity;
  };
  const [nearest] = controls.filter((each) => distance(each) < Infinity).sort((a, b) => distance(a) - distance(b));
  return nearest ?? controls[controls.indexOf(from) + right];
}

const nameOf = (control) => (control.dataset.name ?? control.firstChild.textContent).toLowerCase();

// The control with this name, or else the first whose name, or a later word of it, begins so.
function named(controls, typed) {
  const fits = [(name) => name === typed, (name) => name.startsWith(typed), (name) => name.includes(` ${typed}`)];
  return fits.map((fit) => controls.find((each) => fit(nameOf(each)))).find(Boolean);
}

export function setUpKeys(group) {
  let typed = "", typedAt = 0;
  group.addEventListener("focusin", ({ target }) => controlsOf(group).includes(target) && setTabStop(group, target));
  group.addEventListener("keydown", (event) => {
    const { key, target } = event, controls = controlsOf(group);
    if (event.ctrlKey || event.metaKey || event.altKey || !controls.includes(target)) return;
    const longer = (event.timeStamp - typedAt < TYPING_MILLISECONDS ? typed : "") + key.toLowerCase();
    // A space goes on with a name that is being typed, and otherwise chooses.
    const isTyped = key.length === 1 && (key !== " " || (longer !== " " && controls.some((each) => ` ${nameOf(each)}`.includes(` ${longer}`))));
    if (isTyped) {
      typedAt = event.timeStamp;
      named(controls, longer)?.focus();
    } else if (key in WAYS) neighbour(controls, target, WAYS[key])?.focus();
    else if (key === "Home" || key === "End") controls.at(key === "Home" ? 0 : -1).focus();
    else if (key === " " || key === "Enter") event.repeat || target.click();
    else return;
    typed = isTyped ? longer : "";
    event.preventDefault();
  });
}
