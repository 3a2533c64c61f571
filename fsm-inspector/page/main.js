// Holds what the reader has chosen, a run, an agent and a moment, and shows it in every panel.

/** @import {Agent, Fault} from "page/trace.js" */
/** @import {Moment, Story} from "page/story.js" */
/** @import {Notice} from "page/banner.js" */
import { Banner } from "page/banner.js";
import { Bars } from "page/bars.js";
import { Controls } from "page/controls.js";
import { Diagram } from "page/diagram.js";
import { byId, html, input, onKeys, set, sync, write } from "page/dom.js";
import { Events } from "page/events.js";
import { Game } from "page/game.js";
import { setUpFrame } from "page/panels.js";
import { NOTHING, Recording } from "page/recording.js";
import { Roster } from "page/roster.js";
import { momentOf } from "page/story.js";
import { readFile, readTrace, writeFile } from "page/trace.js";
import { showLatest, showNothing, showPast } from "page/why.js";
import { clock, standing } from "page/words.js";

// eslint-disable-next-line no-restricted-properties -- It is only read, before any text of the game is in it.
const BLANK = document.documentElement.outerHTML;
/** Of earlier runs and opened files together. */
const MOST_RECORDINGS = 8;
const OWN_FILE = "This file";
const FOREIGN = "The game has another version of the inspector. Save what you need, and load the page again.";

const game = byId("trace") || !location.protocol.startsWith("http") ? undefined : new Game(draw, onRestart);
let shown = game?.run ?? new Recording(NOTHING, "", "recorded");
/** Earlier runs and opened files, the oldest first. @type {Recording[]} */
let kept = [];
/** Why the reader's last wish could not be met. @type {Notice | undefined} */
let problem;
/** The run before the last restart, until the reader closes the notice of it. @type {Recording | undefined} */
let ended;
let restarts = 0;
/** An agent's id may not outlast a restart, so its name is kept too, in the address. */
let wanted = new URLSearchParams(location.hash.slice(1));

setUpFrame();
const [roster, diagram, banner] = [new Roster(choose, draw), new Diagram(), new Banner(showError, draw)];
const controls = new Controls(steer);
const events = new Events((moment) => travel(() => moment));
const bars = new Bars((time) => travel((story) => story.now && story.at(time)), draw);

/** @param {Agent} agent */
function choose(agent) {
  shown.choose(agent);
  shown.isStandIn = false;
  wanted = new URLSearchParams({ agent: agent.name, ...(shown.tagOf(agent) && { id: String(agent.id) }) });
  history.replaceState(null, "", `#${wanted}`);
  game?.hurry();
  draw();
}

function findWanted() {
  if (!shown.isStandIn) return;
  const named = shown.agents.filter((it) => it.name === wanted.get("agent"));
  const exact = named.find((it) => String(it.id) === wanted.get("id"));
  const found = exact ?? named.find((it) => !it.gone) ?? named[0];
  const agent = found ?? (shown.story ? undefined : shown.agents[0]);
  if (agent) shown.choose(agent);
  // The one with that id may be yet to come.
  shown.isStandIn = wanted.has("id") ? !exact : !found;
}

/** @param {(story: Story) => Moment | undefined} [find] With no moment, the page follows the game again. */
function travel(find) {
  const story = shown.past?.story ?? shown.story?.copy();
  const moment = story && find?.(story);
  shown.past = moment && { story, moment };
  if (moment) shown.isStandIn = false;
  draw();
}

/** @param {number} direction */
function step(direction) {
  const from = shown.past?.moment;
  travel((story) => story.beside(from, direction) ?? (direction < 0 ? from : undefined));
}

/**
 * @param {Agent} agent
 * @param {Fault} error
 */
async function showError(agent, error) {
  const [recording, story] = [shown, shown.storyOf(agent)];
  const find = (/** @type {Story} */ it) => it.scenes.find(({ number }) => number === error.step);
  if (story !== shown.story || !shown.past || !find(shown.past.story)) shown.past = undefined;
  choose(agent);
  if (shown === game?.run && shown.status === "live") await game.read(story).catch(() => {});
  if (shown !== recording || shown.story !== story) return;
  const scene = find(shown.past?.story ?? story);
  complain(scene ? undefined : `The steps of ${shown.nameOf(agent)} at ${clock(error.at)} are no longer kept. The error was: ${error.text}`);
  travel(() => scene && momentOf(scene));
}

/** @type {import("page/controls.js").Send} */
async function steer(wish, topic) {
  // What comes of it happens now.
  shown.past = undefined;
  complain(await game?.send(wish, topic));
  draw();
}

/** @param {string} [text] */
function complain(text) {
  problem = text === undefined ? undefined : { level: "problem", heading: "", text, dismiss: () => complain() };
}

/** @param {Recording} recording */
function turnTo(recording) {
  if (recording !== shown) roster.forget();
  shown = recording;
  complain();
  draw();
}

/** @param {Recording} recording */
function keep(recording) {
  const oldest = kept.length >= MOST_RECORDINGS && kept.find((it) => it !== shown);
  kept = [...kept.filter((it) => it !== oldest), recording];
}

/** @param {Recording} old */
function onRestart(old) {
  if (old.agents.length) keep((ended = Object.assign(old, { label: `Run ${++restarts}, ended` })));
  // A reader who is in the past, or has errors yet to close, is not taken away from them.
  if (game && shown === old && !old.past && !old.freshError) shown = game.run;
}

/** @returns {Notice[]} */
function ownNotices() {
  const [old, dismiss] = [ended, () => (ended = undefined)];
  const restart = game && old && (shown === old
    ? { level: "held", text: "This is the run before that.", action: { label: "Go to the new run", run: () => turnTo(game.run) } }
    : { level: "restart", text: "The run before that is kept.", action: { label: "Show the old run", run: () => turnTo(old) } });
  return [
    ...(problem ? [problem] : []),
    ...(game?.isForeign && !shown.dismissed.has(FOREIGN) ? [{ level: "problem", heading: "", text: FOREIGN, dismiss: () => shown.dismissed.add(FOREIGN) }] : []),
    ...(restart ? [{ ...restart, heading: "The game has restarted", dismiss }] : []),
  ];
}

function showRuns() {
  const all = [...(game ? [game.run] : []), ...kept.toReversed()];
  const runs = input("runs");
  sync(runs, all.map((it, place) => ({ key: String(place), it })), () => html("option"), (option, { key, it }) => {
    set(option, { value: key });
    if (option.textContent !== it.label) option.textContent = it.label;
  });
  runs.hidden = all.every((it) => it === game?.run || it.label === OWN_FILE);
  if (runs.value !== String(all.indexOf(shown))) runs.value = String(all.indexOf(shown));
  runs.onchange = () => turnTo(all[Number(runs.value)]);
}

function draw() {
  findWanted();
  const { past, status } = shown;
  const story = past?.story ?? shown.story;
  const [moment, isLive] = [past?.moment ?? story?.now, status === "live" && !story?.agent.gone];
  showRuns();
  banner.show(shown, ownNotices());
  roster.show(shown);
  controls.show(shown.controls, status === "live", Boolean(game?.isSending));
  set(document.body, { "data-past": past && true });
  set(byId("now"), { "aria-pressed": !past });
  write(byId("now"), isLive ? "Now" : "Latest");
  write(byId("agent"), story ? shown.nameOf(story.agent) : "");
  const when = past ? "The past" : story?.agent.gone ? "Gone" : isLive ? "Now" : status === "recorded" ? "The end" : "Last seen";
  write(byId("moment"), moment ? `${when} · ${clock(moment.time)}` : "");
  write(byId("standing"), !moment ? "" : `${moment.scene.chart.title} · ${moment.gap ? "not known" : standing(moment.scene.chart, moment.scene.step)}`);
  write(byId("empty"), moment ? "" : story ? "This agent has not been started." : "No agent is attached.");
  if (!story || !moment) {
    for (const panel of [diagram, bars, events]) panel.clear();
    return showNothing();
  }
  const { explanation } = story.agent;
  const current = !past && explanation?.chart === moment.scene.chart.id ? explanation : undefined;
  diagram.show(story, moment, current?.rules ?? []);
  bars.show(story, moment, !past);
  events.show(story, moment, !past);
  if (past) showPast(moment);
  else showLatest(moment, story.agent, current, isLive);
}

/**
 * What is shown stays if the other cannot be opened.
 * @param {string} name
 * @param {() => Promise<import("page/trace.js").Trace>} read
 */
async function open(name, read) {
  try {
    const recording = new Recording(await read(), name, "recorded");
    keep(recording);
    turnTo(recording);
  } catch (error) {
    complain(/** @type {Error} */ (error).message);
    draw();
  }
}

async function save() {
  const recording = shown;
  const latest = recording === game?.run && recording.status === "live" ? await game.readAll() : undefined;
  const link = Object.assign(html("a"), { href: URL.createObjectURL(writeFile(BLANK, recording.toTrace(latest))), download: "trace.html" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

byId("now").onclick = () => travel();
byId("earlier").onclick = () => step(-1);
byId("later").onclick = () => step(1);
byId("save").onclick = save;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = () => {
  const file = input("file").files?.[0];
  if (file) void open(file.name, () => readFile(file));
  input("file").value = "";
};
onKeys({ "/": () => byId("search").focus(), "[": () => step(-1), "]": () => step(1), n: () => travel() });

if (game) draw();
else void open(OWN_FILE, async () => readTrace(document));
