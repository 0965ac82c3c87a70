// One board on a clear background, for OBS: `/overlay?board=3`, and `&flip` for Black below.

import { add } from "./board.js";
import { Card, TICK_MS } from "./card.js";
import { Round } from "./round.js";
import { say } from "./text.js";

const address = new URLSearchParams(location.search);
const isFlipped = !/^(0|false|no|off)$/i.test(address.get("flip") ?? "no");
const card = new Card(add(document.body, "div", isFlipped ? "flipped" : ""), { namesRound: true });
const missing = add(document.body, "p", "missing", say("page-no-board", { name: address.get("board") }));
card.element.hidden = missing.hidden = true;

const tick = () => card.tick(round.now, round.isConnected);
const round = new Round(() => {
  const game = round.boards.find(({ board }) => !address.has("board") || String(board) === address.get("board"));
  card.element.hidden = !game;
  missing.hidden = Boolean(game) || !round.isLoaded || round.boards.length === 0;
  if (game) card.show(game);
  document.title = game ? say("page-board", { number: game.board }) : say("page-overlay-title");
  tick();
});
setInterval(tick, TICK_MS);
