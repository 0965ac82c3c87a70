// One board on a clear background, for OBS: `/overlay?board=3`, and `&flip` for Black below.

import { add } from "./board.js";
import { Card, TICK_MS } from "./card.js";
import { Round } from "./round.js";

const wish = new URLSearchParams(location.search);
const card = new Card(add(document.body, "div", wish.has("flip") ? "flipped" : ""));
card.element.hidden = true;

const round = new Round(() => {
  const game = round.boards.find(({ board }) => !wish.has("board") || String(board) === wish.get("board"));
  card.element.hidden = !game;
  if (game) card.show(game);
});
setInterval(() => card.tick(round.now), TICK_MS);
