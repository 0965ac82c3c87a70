// The standings with the crosstable, and the teams' scores.

import { add } from "./board.js";
import { say } from "./text.js";
import { pointsText } from "./words.js";

/**
 * @typedef {{id: string, kind: string, text: string}} Encounter
 * @typedef {{rank: number, name: string, points: number, buchholz: number,
 *   sonneborn_berger: number, encounters: (Encounter | null)[]}} PlayerStanding
 * @typedef {{rank: number, name: string, match_points: number | null, board_points: number}} TeamStanding
 * @typedef {{rounds: string[], players: PlayerStanding[], teams: TeamStanding[]}} Standings
 */

/**
 * A table that scrolls sideways. Returns its body.
 * @param {Element} parent
 * @param {string} caption
 * @param {string[]} headings
 */
function addTable(parent, caption, headings) {
  const frame = add(parent, "div", "scrolls");
  Object.assign(frame, { tabIndex: 0, role: "region", ariaLabel: say(caption) });
  const table = add(frame, "table");
  add(table, "caption", "", say(caption));
  const row = add(add(table, "thead"), "tr");
  for (const heading of headings) add(row, "th", "", say(heading)).scope = "col";
  return add(table, "tbody");
}

/**
 * @param {Element} body
 * @param {{rank: number, name: string}} entry
 * @param {string[]} cells those after the name
 */
function addRow(body, { rank, name }, cells) {
  const row = add(body, "tr");
  add(row, "td", "", String(rank));
  const heading = add(row, "th");
  heading.scope = "row";
  add(heading, "bdi", "", name);
  for (const cell of cells) add(row, "td", "", cell);
  return row;
}

export class StandingsView {
  /** @type {Standings | undefined} */
  #shown;

  /** @param {Element} parent */
  constructor(parent) {
    this.element = add(parent, "section");
    Object.assign(this.element, { id: "standings", hidden: true });
  }

  /** @param {Standings} standings */
  show(standings) {
    if (standings === this.#shown) return;
    this.#shown = standings;
    const { rounds, players, teams } = standings;
    const scrolled = [...this.element.querySelectorAll(".scrolls")].map((frame) => frame.scrollLeft);
    this.element.replaceChildren();
    if (teams.length) {
      const hasMatches = teams[0]?.match_points !== null;
      const headings = ["page-rank", "page-team", ...(hasMatches ? ["page-match-points"] : []), "page-board-points"];
      const body = addTable(this.element, "page-teams", headings);
      for (const team of teams) addRow(body, team, [...(hasMatches ? [String(team.match_points)] : []), pointsText(team.board_points)]);
    }
    const headings = ["page-rank", "page-name", "page-points", "BH", "SB", "page-number", ...rounds.map((name) => `R${name}`)];
    const body = addTable(this.element, "page-players", headings);
    players.forEach((player, index) => {
      const scores = [player.points, player.buchholz, player.sonneborn_berger].map(pointsText);
      const row = addRow(body, player, [...scores, String(index + 1)]);
      for (const encounter of player.encounters) {
        const cell = add(row, "td");
        if (encounter?.kind === "game") add(cell, "a", "", encounter.text).href = `#game=${encodeURIComponent(encounter.id)}`;
        else cell.textContent = encounter?.text ?? "";
      }
    });
    add(this.element, "p", "key", say("page-key"));
    this.element.querySelectorAll(".scrolls").forEach((frame, index) => (frame.scrollLeft = scrolled[index] ?? 0));
  }
}
