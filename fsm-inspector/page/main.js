// Holds what the reader has chosen, an agent and a moment, and shows it in every panel.

/** @import {Agent} from "page/trace.js" */
/** @import {Moment, Story} from "page/story.js" */
import { showBanner, showProblem } from "page/banner.js";
import { Bars } from "page/bars.js";
import { Diagram } from "page/diagram.js";
import { byId, input, set, write } from "page/dom.js";
import { Events } from "page/events.js";
import { Roster } from "page/roster.js";
import { Game, Recording } from "page/source.js";
import { momentOf } from "page/story.js";
import { VERSION, readFile, readTrace, writeFile } from "page/trace.js";
import { showNothing, showNow, showPast } from "page/why.js";
import { clock, standing } from "page/words.js";

// eslint-disable-next-line no-restricted-properties -- It is only read, before any text of the game is in it.
const BLANK = document.documentElement.outerHTML;

let source = new Recording({ version: VERSION, title: "", charts: [], agents: [] });
/** With none, the page follows the game. @type {{story: Story, moment: Moment} | undefined} */
let past;
/** An agent's id does not outlast a restart, so its name is kept, in the address. */
let wanted = new URLSearchParams(location.hash.slice(1)).get("agent");
/** The agent that is shown only because the wanted one is not there yet. @type {Story | undefined} */
let standIn;

const [roster, diagram, events] = [new Roster(choose, draw), new Diagram(), new Events(travel)];
const bars = new Bars((time) => travel(source.story?.now && source.story.at(time)), draw);

/** @param {Agent} agent */
function choose(agent) {
  if (agent.id !== source.story?.agent.id) source.choose(agent);
  [wanted, standIn] = [agent.name, undefined];
  history.replaceState(null, "", `#${new URLSearchParams({ agent: agent.name })}`);
  draw();
}

/** @param {Moment} [moment] with none, now */
function travel(moment) {
  past = moment && source.story && { story: source.story, moment };
  draw();
}

/** @param {number} direction */
function step(direction) {
  const from = past?.moment ?? source.story?.now;
  const to = from && source.story?.beside(from, direction);
  if (to || direction > 0) travel(to);
}

/** @param {Agent} agent */
async function showFault(agent) {
  choose(agent);
  await source.whenRead();
  const scene = source.story?.scenes.findLast((it) => it.step.events?.some((event) => event.kind === "fault"));
  if (source.story?.agent.id === agent.id) travel(scene && momentOf(scene));
}

function findWanted() {
  if (source.story && source.story !== standIn) return;
  const named = source.agents.filter((it) => it.name === wanted);
  const found = named.find((it) => !it.gone) ?? named[0];
  const agent = found ?? (source.story ? undefined : source.agents[0]);
  if (agent) source.choose(agent);
  standIn = found ? undefined : source.story;
}

function draw() {
  findWanted();
  const { story } = source;
  if (past?.story !== story) past = undefined;
  const moment = past?.moment ?? story?.now;
  showBanner(source, showFault);
  roster.show(source);
  set(document.body, { "data-past": past && true });
  set(byId("now"), { "aria-pressed": !past });
  write(byId("agent"), story?.agent.name ?? "");
  write(byId("moment"), !moment ? "" : `${past ? "The past" : story?.agent.gone ? "Gone" : source.status === "recorded" ? "The end" : "Now"} · ${clock(moment.time)}`);
  write(byId("standing"), moment ? `${moment.scene.chart.title} · ${standing(moment.scene.chart, moment.scene.step)}` : "");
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
  else showNow(moment, current, source.status === "live");
}

/** What is shown stays if the other cannot be opened. @param {() => Recording | Promise<Recording>} make */
async function open(make) {
  try {
    const opened = await make();
    source.close();
    source = opened;
    roster.forget();
    showProblem();
  } catch (error) {
    showProblem(error);
  }
  draw();
}

byId("now").onclick = () => travel();
byId("earlier").onclick = () => step(-1);
byId("later").onclick = () => step(1);
byId("save").onclick = () => set(byId("save"), { href: source.status === "live" ? "save" : URL.createObjectURL(writeFile(BLANK, source.remains())) });
byId("open").onclick = () => byId("file").click();
byId("file").onchange = () => {
  const file = input("file").files?.[0];
  if (file) void open(async () => new Recording(await readFile(file)));
  input("file").value = "";
};
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
document.onkeydown = (event) => {
  const command = { "/": () => byId("search").focus(), "[": () => step(-1), "]": () => step(1), n: () => travel() }[event.key];
  if (!command || event.target === byId("search") || event.metaKey || (event.ctrlKey && !event.altKey)) return;
  event.preventDefault();
  command();
};

const isSaved = byId("trace") || !location.protocol.startsWith("http");
void open(() => (isSaved ? new Recording(readTrace(document)) : new Game(draw)));
