// The top of the page: whether the game is there, and its errors.

/** @import {Agent} from "page/trace.js" */
/** @import {Recording} from "page/source.js" */
import { byId, set, write } from "page/dom.js";
import { clock, counted } from "page/words.js";

const STATUS = { recorded: "Recorded", connecting: "Connecting…", live: "Live", lost: "The game does not answer. Trying again…" };

/**
 * @param {Recording} source
 * @param {(agent: Agent) => void} showFault
 */
export function showBanner({ title, status, agents, story }, showFault) {
  const faulty = agents.filter((it) => it.last_fault);
  const count = faulty.reduce((sum, it) => sum + it.faults, 0);
  document.title = `${count ? `(${count}!) ` : ""}${title ? `${title} · ` : ""}Inspector`;
  write(byId("title"), title);
  write(byId("status"), STATUS[status]);
  set(byId("status"), { "data-status": status });
  byId("save").hidden = status === "recorded" || !agents.length;

  const place = faulty.findIndex((it) => it.id === story?.agent.id);
  const [agent, next] = [faulty[Math.max(0, place)], faulty[(place + 1) % faulty.length]];
  byId("faults").hidden = !agent;
  if (!agent?.last_fault) return;
  write(byId("fault-count"), counted(count, "error") + (faulty.length > 1 ? ` in ${faulty.length} agents` : ""));
  write(byId("fault"), `${agent.name}, at ${clock(agent.last_fault.at)}: ${agent.last_fault.text}`);
  write(byId("show-fault"), next === agent ? "Show" : "Show the next");
  byId("show-fault").onclick = () => showFault(next);
}

/** @param {unknown} [error] why a trace cannot be shown */
export function showProblem(error) {
  byId("problem").hidden = !error;
  write(byId("problem"), error instanceof Error ? error.message : "");
}
