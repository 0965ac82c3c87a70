"""Plays the built-in engine against its own search with a material count, or against Stockfish.

python-chess is the referee, and an illegal move ends the match with an
error. Each opening is drawn from gnuchess-book and played with both colours.
"""

import argparse
import math
import os
import random
import shutil
import statistics
import subprocess
import sys

import chess.engine
import chess.pgn
import chess.polyglot

BOOK = "/usr/share/games/gnuchess/book.bin"
OPENING_PLIES = 8
# With --adjudicate, a game is won once both engines have seen this lead for so many plies.
DECISIVE_CENTIPAWNS = 500
DECISIVE_PLIES = 6


def openings(count, seed):
    chance, found = random.Random(seed), {}
    with chess.polyglot.open_reader(BOOK) as book:
        while len(found) < count:
            board = chess.Board()
            while board.ply() < OPENING_PLIES and (entries := list(book.find_all(board))):
                weights = [math.sqrt(entry.weight) for entry in entries]
                board.push(chance.choices(entries, weights)[0].move)
            found[board.epd()] = board
    return list(found.values())


def play(board, engines, flags):
    """Plays the board's game out, and returns its result."""
    game, leads = object(), []
    while not board.is_game_over() and not board.is_repetition() and not board.is_fifty_moves():
        limit = chess.engine.Limit(time=flags.seconds)
        answer = engines[board.turn].play(board, limit, game=game, info=chess.engine.INFO_SCORE)
        if answer.move not in board.legal_moves:
            sys.exit(f"{answer.move} is illegal in {board.fen()}")
        board.push(answer.move)
        score = answer.info.get("score")
        leads.append(score.white().score(mate_score=10000) if score else 0)
        for sign, result in (1, "1-0"), (-1, "0-1"):
            decisive = [sign * lead >= DECISIVE_CENTIPAWNS for lead in leads[-DECISIVE_PLIES:]]
            if flags.adjudicate and sum(decisive) == DECISIVE_PLIES:
                return result
    return board.result() if board.is_game_over() else "1/2-1/2"


def elo(share):
    if not 0 < share < 1:
        return math.copysign(math.inf, share - 0.5)
    return 400 * math.log10(share / (1 - share))


def summary(points, rating):
    share = statistics.mean(points)
    margin = 1.96 * statistics.pstdev(points) / math.sqrt(len(points))
    low, middle, high = (rating + elo(share + step) for step in (-margin, 0, margin))
    return (
        f"{len(points)} games: +{points.count(1)} ={points.count(0.5)} -{points.count(0)}, "
        f"{share:.1%}; {'rating' if rating else 'Elo difference'} {middle:.0f} "
        f"({low:.0f} to {high:.0f} at 95%)"
    )


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/match", description=__doc__, epilog="Example: scripts/match 2000"
    )
    parser.add_argument("opponent", help="`material`, or Stockfish's UCI_Elo")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.05, help="for each move")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--adjudicate", action="store_true", help="end decided games early")
    parser.add_argument("--pgn", type=argparse.FileType("w"), help="keep the games here")
    parser.add_argument("--kibitz", help="a built kibitz; without one, it is built")
    flags = parser.parse_args()
    if flags.opponent != "material" and not flags.opponent.isdigit() or flags.games < 1:
        parser.error("name `material` or a rating, and at least one game")
    if not flags.kibitz:
        run = os.path.join(os.path.dirname(__file__), "run")
        subprocess.run([run, "--version"], stdout=sys.stderr, check=True)
        flags.kibitz = os.path.join(os.environ["CARGO_TARGET_DIR"], "debug/kibitz")
    if not os.path.isfile(flags.kibitz):
        parser.error(f"there is no {flags.kibitz}; leave --kibitz out to build it")

    kibitz = [flags.kibitz, "uci", "--no-book"]
    if flags.opponent == "material":
        rating, command, options = 0, kibitz, {"Evaluation": "Material"}
    else:
        rating, command = int(flags.opponent), shutil.which("stockfish") or "/usr/games/stockfish"
        options = {"UCI_LimitStrength": True, "UCI_Elo": rating}

    start = chess.engine.SimpleEngine.popen_uci
    starts, points = openings((flags.games + 1) // 2, flags.seed), []
    with start(kibitz) as ours, start(command) as theirs:
        theirs.configure(options)
        for number in range(flags.games):
            board, colour = starts[number // 2].copy(), number % 2 == 0
            result = play(board, {colour: ours, not colour: theirs}, flags)
            points.append({"1-0": int(colour), "0-1": int(not colour)}.get(result, 0.5))
            if flags.pgn:
                game = chess.pgn.Game.from_board(board)
                names = ["Kibitz", flags.opponent][:: 1 if colour else -1]
                game.headers.update(White=names[0], Black=names[1], Result=result)
                print(game, end="\n\n", file=flags.pgn, flush=True)
            print(summary(points, rating), file=sys.stderr)
    print(summary(points, rating))


if __name__ == "__main__":
    main()
