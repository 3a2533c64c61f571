// The top of the page: whether the game is there, and a strip with the notice that matters most. The strip is always
// there, so that nothing moves when a notice comes.

/** @import {Agent, Fault, Report} from "page/trace.js" */
/** @import {Recording} from "page/recording.js" */
import { byId, html, set, write } from "page/dom.js";
import { clock, counted, shortSource } from "page/words.js";

/**
 * @typedef {{label: string, run: () => void}} Action
 * @typedef {{level: string, heading: string, text: string, detail?: string | null, action?: Action, dismiss: () => void}} Notice
 */

/** @type {Record<string, string>} */
const STATUS = { recorded: "Recorded", connecting: "Connecting…", live: "Live", lost: "The game does not answer. Trying again…", ended: "An earlier run" };
/** The most urgent first. */
const LEVELS = ["problem", "held", "mistake", "error", "restart", "warning", "loaded"];
const MOST_LISTED = 200;

/**
 * @param {Report} report
 * @returns {Omit<Notice, "dismiss">}
 */
function ofReport({ level, text, source, excerpt, runs_on }) {
  const heading = level !== "mistake" ? shortSource(source ?? "") : `${shortSource(source ?? "")} ${runs_on ? "· the old version runs" : "· not loaded"}`;
  return { level: LEVELS.includes(level) ? level : "warning", heading, text, detail: excerpt };
}

export class Banner {
  /** @type {() => Notice[]} */
  #all = () => [];

  /**
   * @param {(agent: Agent, error: Fault) => void} showError
   * @param {() => void} redraw
   */
  constructor(showError, redraw) {
    this.showError = showError;
    this.redraw = redraw;
    // The list is written as it opens, so that it does not slide under the pointer.
    byId("notices").addEventListener("beforetoggle", () => byId("notices").replaceChildren(...this.#all().map(listed)));
  }

  /**
   * @param {Recording} recording
   * @param {Notice[]} own those of the page itself
   */
  show(recording, own) {
    const { title, status, agents, reports, dismissed, freshError } = recording;
    const count = agents.reduce((sum, it) => sum + it.faults, 0);
    /** @type {(it: {agent: Agent, error: Fault}) => Notice} */
    const ofError = ({ agent, error }) => ({
      level: "error",
      heading: `${recording.nameOf(agent)}, at ${clock(error.at)}`,
      text: error.text,
      action: { label: "Show", run: () => this.showError(agent, error) },
      dismiss: () => (recording.errorsDismissed = error.order),
    });
    const newest = Math.max(...reports.map((it) => it.order));
    const told = reports.filter((it) => it.level !== "loaded" || it.order === newest).toSorted((a, b) => b.order - a.order).map((it) => {
      const key = `${it.order} ${it.source} ${it.text}`;
      return { ...ofReport(it), key, dismiss: () => dismissed.add(key) };
    });
    const ranked = (/** @type {Notice[]} */ notices) => notices.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
    this.#showFirst(ranked([...own, ...told.filter((it) => !dismissed.has(it.key)), ...(freshError ? [ofError(freshError)] : [])])[0], count);
    this.#all = () => ranked([...own, ...told, ...recording.errors(MOST_LISTED).map(ofError)]);

    const [mistakes, warnings] = ["mistake", "warning"].map((level) => told.filter((it) => it.level === level).length);
    const counts = [mistakes && counted(mistakes, "mistake"), count && counted(count, "error"), warnings && counted(warnings, "warning")];
    write(byId("notice-count"), counts.filter(Boolean).join(", "));
    byId("notice-count").hidden = !counts.some(Boolean);
    document.title = `${count + mistakes ? `(${count + mistakes}!) ` : ""}${title ? `${title} · ` : ""}Inspector`;
    write(byId("title"), title);
    write(byId("status"), status === "live" && recording.controls ? "Sandbox" : STATUS[status]);
    set(byId("status"), { "data-status": status });
    byId("save").hidden = status === "recorded" || !agents.length;
  }

  /**
   * @param {Notice | undefined} notice
   * @param {number} errorCount
   */
  #showFirst(notice, errorCount) {
    set(byId("banner"), { "data-level": notice?.level });
    write(byId("notice-heading"), notice?.heading ?? "");
    write(byId("notice"), notice?.text ?? (errorCount ? "No new errors." : "No errors."));
    set(byId("notice"), { title: notice?.text });
    write(byId("act"), notice?.action?.label ?? "");
    [byId("act").hidden, byId("dismiss").hidden] = [!notice?.action, !notice];
    byId("act").onclick = () => notice?.action?.run();
    byId("dismiss").onclick = () => {
      notice?.dismiss();
      this.redraw();
    };
  }
}

/** @param {Notice} notice */
function listed({ level, heading, text, detail, action }) {
  const item = html("li", "", html("b", "", heading), html("p", "", text));
  set(item, { "data-level": level });
  if (detail) item.append(html("pre", "", detail));
  if (!action) return item;
  item.appendChild(html("button", "", action.label)).onclick = () => {
    byId("notices").hidePopover();
    action.run();
  };
  return item;
}
