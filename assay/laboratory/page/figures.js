// The figures of the design in hand, beside those of the pinned one.
import { $, ask, attempt, button, element } from "./common.js";
import { forgetTyping } from "./fields.js";

const ARROWS = { higher: "▲", lower: "▼" };
const SMALL = ["slight", "about the same"];
let drawn = "";

function tile({ name, label, meaning, now, pinned, change }) {
  const [, mean, doubt] = now.match(/^(\S+)(.*)$/), unit = now.endsWith("%") && !mean.endsWith("%") ? "%" : "";
  const arrow = ARROWS[change];
  const beside = change && element("span", { className: arrow ? "moved" : "note" }, `${arrow ? `${arrow} from` : SMALL.includes(change) ? "much like" : "was"} ${pinned}`);
  const figure = element("span", {}, element("strong", {}, mean + unit), element("small", {}, doubt.replace(/%$/, "")));
  return element("div", { className: "tile", id: `metric-${name}`, title: meaning }, element("span", { className: "note" }, label), figure, beside || null);
}

function remedy({ text, set }) {
  const apply = () => attempt(() => forgetTyping().then(() => ask("apply", { settings: set })));
  return element("p", { className: set ? "remedy" : "remedy none" }, text.replaceAll("`", ""), " ", set && button("Apply", apply));
}

function finding({ id, name, text, severity, pinned, trend }, advice) {
  const size = `${severity.toFixed(1)}× the limit` + (trend === "same" ? "" : `, from ${pinned.toFixed(1)}×`);
  const chip = trend !== "same" && element("span", { className: `chip ${trend}` }, trend);
  return element("li", { id: `finding-${id}`, className: trend },
    element("strong", {}, name), " ", chip, " ", element("span", { className: "note" }, size),
    text ? element("p", {}, text) : null,
    ...(advice ?? []).filter((each) => each.finding === id).map(remedy));
}

export function drawCharts(charts, isForced = false) {
  const wanted = JSON.stringify(charts), holder = $("#charts");
  if ((wanted === drawn && !isForced) || !holder.clientWidth) return;
  drawn = wanted;
  while (holder.children.length > charts.length) Plotly.purge(holder.removeChild(holder.lastChild).lastChild);
  JSON.parse(wanted).forEach(({ title, note, data, layout }, i) => {
    const figure = holder.children[i] ?? holder.appendChild(element("figure", {}, element("h2"), element("p", { className: "note" }), element("div")));
    [figure.children[0].textContent, figure.children[1].textContent] = [title, note];
    Plotly.react(figure.lastChild, data, { ...layout, width: holder.clientWidth }, { displayModeBar: false });
  });
}

export function showFigures({ figures, status, is_current: isCurrent, fault, file_fault: fileFault, advice, changes, pinned_run: pinnedRun, pin_fault: pinFault, is_stand_in: isStandIn, dropped }) {
  const wrong = fileFault ?? fault;
  const instead = isStandIn ? "Your edits are kept. Until this is mended, the page shows the design without them." : "The figures below are the last good ones.";
  Object.assign($("#fault"), { hidden: !wrong, textContent: wrong ? `${wrong}\n\n${figures ? instead : ""}`.trim() : "" });
  const games = figures && isCurrent ? `${figures.games.toLocaleString("en")} games` : "";
  const waiting = status?.words === "Playing" && !figures ? "Compiling the rules, which is slow only the first time" : status?.words;
  $("#status span").textContent = [waiting ?? (isCurrent ? "Final" : ""), games].filter(Boolean).join(" · ");
  Object.assign($("#status progress"), { hidden: !status });
  if (status?.done) $("#status progress").value = status.done;
  else $("#status progress").removeAttribute("value");

  const more = changes.length > 4 ? `; and ${changes.length - 4} more` : "";
  const pinned = pinnedRun ? `pinned run ${pinnedRun}` : "the pinned design";
  $("#pinned span").textContent = pinFault ?? (changes.length ? `Against ${pinned}: ${changes.slice(0, 4).join("; ")}${more}` : `This is ${pinned}. Change a rule or a card to see what that does.`);
  $("#pin").disabled = !changes.length && !pinFault;
  $("#figures").className = !isCurrent || wrong ? "stale" : figures.is_final ? "final" : "provisional";
  $("#figures").hidden = !figures;
  if (!figures) return;

  $("#warnings").replaceChildren(...[...dropped, ...figures.warnings].map((text) => element("p", { className: "warning" }, text)));
  $("#metrics").replaceChildren(...figures.metrics.map(tile));
  const items = figures.findings.map((each) => finding(each, advice));
  $("#findings").replaceChildren(...(items.length ? items : [element("li", {}, "None is sure so far.")]),
    ...figures.doubts.map((text) => element("li", { className: "note" }, text)));
  $("#advise").disabled = !isCurrent || Boolean(advice) || status?.words.startsWith("Testing") || !figures.findings.some((each) => each.text);
  drawCharts(figures.charts);
}
