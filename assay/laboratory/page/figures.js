// The answer for the design in hand, and its figures beside those of the pinned one.
import { $, button, element, showProgress } from "./common.js";
import { change, redraw } from "./fields.js";

const ARROWS = { higher: "▲", lower: "▼" };
const SMALL = ["slight", "about the same"];
const JUDGEMENTS = { good: "good: livelier", bad: "bad: duller", taste: "a matter of taste" };
const MOST_CHANGES = 4;
let drawn = "";

const plain = (text) => text.replaceAll("`", "");
const chip = (text, kind) => element("span", { className: `chip ${kind}` }, text);

function tile({ name, label, meaning, now, pinned, change: way, judgement }) {
  const [, mean, doubt] = now.match(/^(\S+)(.*)$/), unit = now.endsWith("%") && !mean.endsWith("%") ? "%" : "";
  const arrow = ARROWS[way];
  const beside = pinned && element("span", { className: arrow ? "moved" : "note" }, `${arrow ? `${arrow} from` : SMALL.includes(way) ? "much like" : "was"} ${pinned}`);
  const figure = element("span", {}, element("strong", {}, mean + unit), element("small", {}, doubt.replace(/%$/, "")));
  return element("div", { className: `tile ${judgement}`, id: `metric-${name}`, title: meaning },
    element("span", { className: "note" }, label), figure, beside || null, judgement ? element("span", { className: "judgement" }, JUDGEMENTS[judgement]) : null);
}

function remedy({ text, set }) {
  return element("p", { className: set ? "remedy" : "remedy none" }, plain(text), " ", set && button("Apply", () => change("apply", { settings: set })));
}

function finding({ id, name, text, size, trend }, advice) {
  return element("li", { id: `finding-${id}`, className: trend },
    element("strong", {}, name), " ", trend !== "same" && chip(trend, trend), " ", element("span", { className: "note" }, size),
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

function showStatus({ figures, status, is_current: isCurrent }) {
  const games = figures && isCurrent ? `${figures.games.toLocaleString("en")} games` : "";
  const doing = status?.words === "Playing" && !figures ? "Compiling the rules, which is slow only the first time" : status?.words;
  showProgress($("#status"), [games && (figures.is_final ? "Final" : "Provisional"), games, doing].filter(Boolean).join(" · "), status);
}

function showPin({ changes, pinned_run: pinnedRun, pin_fault: pinFault }, isWrong) {
  const more = changes.length > MOST_CHANGES ? `; and ${changes.length - MOST_CHANGES} more` : "";
  const pinned = pinnedRun ? `pinned run ${pinnedRun}` : "the pinned design";
  const unchanged = isWrong ? "" : `This is ${pinned}. Change a rule or a card to see what that does.`;
  $("#pinned p").textContent = pinFault ?? (changes.length ? `Changed from ${pinned}: ${changes.slice(0, MOST_CHANGES).join("; ")}${more}` : unchanged);
  $("#pin").hidden = !changes.length && !pinFault;
}

export function showFigures(state) {
  const { figures, status, is_current: isCurrent, fault, file_fault: fileFault, advice, dropped } = state, wrong = fileFault ?? fault;
  const instead = state.is_stand_in ? "Your edits are kept. Until this is mended, the page shows the design without them." : "The figures below are the last good ones.";
  Object.assign($("#fault"), { hidden: !wrong, textContent: wrong ? `${wrong}\n\n${figures ? instead : ""}`.trim() : "" });
  const trouble = fileFault ? "A file has a mistake." : fault && "These rules cannot be played.";
  $("#headline").textContent = trouble || (isCurrent ? figures.headline : "Playing…");
  $("#remarks").textContent = isCurrent && !wrong ? plain(figures.remarks.join(" ")) : "";
  showStatus(state);
  showPin(state, Boolean(wrong));
  $("#figures").className = !isCurrent || wrong ? "stale" : figures.is_final ? "final" : "provisional";
  $("#answer").className = wrong ? "wrong" : $("#figures").className;
  $("#figures").hidden = !figures;
  if (!figures) return;

  const { players, findings, doubts } = figures;
  $("#players").replaceChildren(...(players ? [chip(`Players ${players.verdict}`, players.verdict.replaceAll(" ", "-")), " ", plain(players.text)] : []));
  $("#warnings").replaceChildren(...[...dropped, ...figures.warnings].map((text) => element("p", { className: "warning" }, plain(text))));
  $("#metrics").replaceChildren(...figures.metrics.map(tile));
  $("#faults").hidden = figures.has_stand_ins;
  redraw("#findings", [findings, doubts, advice], () => [
    ...(findings.length ? findings.map((each) => finding(each, advice)) : [element("li", {}, "None is sure.")]),
    ...doubts.map((text) => element("li", { className: "note" }, plain(text))),
  ]);
  $("#advise").disabled = !isCurrent || !figures.is_final || Boolean(advice || status) || !findings.some((each) => each.text);
  drawCharts(figures.charts);
}
