"""Measures `kibitz track` and `kibitz locate` against their targets. Run it on an idle machine."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

MEDIAN_MOVE_MS, WORST_MOVE_MS = 5, 50
MOST_CPU_AGAINST_FFMPEG = 1.25
MOST_CPU_IN_CONSTANT_MOVEMENT = 2
FINDING_MS = 150
MOST_MEGABYTES = 200
# What still counts as the same memory: the game before the current one is kept for corrections.
MOST_GROWTH = 1.1
REPEATS = 3


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float
    megabytes: float


def run(*command):
    """Runs a program in a home of its own, with its output thrown away."""
    with tempfile.TemporaryDirectory() as home:
        fresh = {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")}
        began = time.monotonic()
        child = subprocess.Popen(
            command, env=os.environ | fresh, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - began
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 3):
        sys.exit(f"exit {child.returncode}: {' '.join(map(str, command))}")
    return Cost(usage.ru_utime + usage.ru_stime, seconds, usage.ru_maxrss * 1024 / 1e6)


def ffmpeg(*arguments):
    return run("ffmpeg", "-v", "error", "-y", *arguments)


def size_of(file):
    probe = "ffprobe -v error -select_streams v -show_entries stream=width,height -of csv=p=0"
    return subprocess.check_output([*probe.split(), file], text=True).strip()


def source_of(game):
    """A game's footage and the flags that go with it."""
    flags = (game / "args").read_text().splitlines() if (game / "args").exists() else []
    footage = next(game.glob("game.*"), game / "photos")
    return [footage, *(game / flag if flag.endswith(".tsv") else flag for flag in flags)]


def moves(kibitz, games, work):
    times, megabytes = {}, 0
    for game in games:
        log = work / f"{game.name}.jsonl"
        cost = run(kibitz, "track", *source_of(game), "--events", log)
        megabytes = max(megabytes, cost.megabytes)
        events = map(json.loads, log.read_text().splitlines())
        # The moves that one frame shows or revises share its time.
        frames = {e["at"]: e["compute_ms"] for e in events if e["event"] == "move"}
        times[game.name] = list(frames.values())
    every = sorted(sum(times.values(), []))
    by_game = sorted((median(own), name) for name, own in times.items())
    yield (
        median(every) <= MEDIAN_MOVE_MS and every[-1] <= WORST_MOVE_MS,
        f"frame to move, {len(every)} frames: median {median(every):.1f} ms, "
        f"99% {every[len(every) * 99 // 100]:.1f} ms, worst {every[-1]:.1f} ms; "
        f"by game from {by_game[0][0]:.1f} to {by_game[-1][0]:.1f} ms ({by_game[-1][1]})",
    )
    yield megabytes < MOST_MEGABYTES, f"most memory in {len(games)} games: {megabytes:.0f} MB"


def against_ffmpeg(kibitz, sources, limit):
    for name, source in sources:
        pairs = [
            (run(kibitz, "track", *source), ffmpeg("-i", source[0], *"-pix_fmt bgr24 -f null -".split()))
            for _ in range(REPEATS)
        ]
        ours, theirs = (median(cost.cpu_seconds for cost in costs) for costs in zip(*pairs))
        yield (
            ours / theirs <= limit,
            f"{name}: {ours:.2f} s of CPU against ffmpeg's {theirs:.2f} s, {ours / theirs:.2f} times",
        )


def constant_movement(footage, work):
    """A minute of the real blitz clip, forwards and backwards, as its players take the moves back."""
    clip, *flags = source_of(footage / "games/blitz-handheld")
    to_and_fro = "[0]split[a][b];[b]reverse[r];[a][r]concat,loop=5:300"
    ffmpeg("-i", clip, "-filter_complex", to_and_fro, *"-crf 20 -preset veryfast".split(), work / "moving.mp4")
    return [("a minute of constant movement", [work / "moving.mp4", *flags])]


def finding(kibitz, photos, work):
    def milliseconds(*command):
        return 1000 * median(run(kibitz, *command).seconds for _ in range(REPEATS))

    start, times = milliseconds("--version"), []
    for photo in photos:
        fit = "scale=1920:1080:force_original_aspect_ratio=decrease,pad=1920:1080:-1:-1:gray"
        ffmpeg("-i", photo, "-vf", fit, "-q:v", "2", work / "photo.jpg")
        times.append(milliseconds("locate", work / "photo.jpg") - start)
    yield (
        max(times) <= FINDING_MS,
        f"finding the board in {len(times)} photos at 1080p: median {median(times):.0f} ms, "
        f"worst {max(times):.0f} ms, after {start:.0f} ms to start",
    )


def memory(kibitz, game, work):
    video, *flags = source_of(game)
    ffmpeg("-stream_loop", "9", "-i", video, "-c", "copy", work / "ten.mp4")
    once, ten = (run(kibitz, "track", file, *flags).megabytes for file in (video, work / "ten.mp4"))
    yield (
        ten < MOST_MEGABYTES and ten <= MOST_GROWTH * once,
        f"memory for {game.name}: {once:.0f} MB, and {ten:.0f} MB for ten times the footage",
    )


def main(kibitz, footage):
    games = sorted(game for game in (footage / "games").iterdir() if game.is_dir())
    videos = [game for game in games if source_of(game)[0].is_file()]
    in_720p = [game for game in videos if size_of(source_of(game)[0]) == "1280,720"]
    # In five seconds of blitz, starting the program costs more than the video.
    long = [game for game in videos if game.name != "blitz-handheld"]
    photos = sorted(footage.glob("boards/**/*.jpg"))
    photos += [min((game / "photos").iterdir()) for game in games if game not in videos]
    missed = 0
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for rows in (
            moves(kibitz, games, work),
            against_ffmpeg(kibitz, [(game.name, source_of(game)) for game in long], MOST_CPU_AGAINST_FFMPEG),
            against_ffmpeg(kibitz, constant_movement(footage, work), MOST_CPU_IN_CONSTANT_MOVEMENT),
            finding(kibitz, photos, work),
            memory(kibitz, in_720p[-1], work),
        ):
            for is_met, figures in rows:
                print("met   " if is_met else "MISSED", figures, flush=True)
                missed += not is_met
    return missed > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
