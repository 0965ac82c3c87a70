"""What scripts/devices does inside its virtual machine. Each boot runs the step on the kernel's command line."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

SHARE = Path("/share")
EVENTS = Path("/run/devices/events.jsonl")
STATE = Path("/var/lib/kibitz")
RECORDER = "kibitz-recorder"
DISPLAY = "kibitz-display"
# The game of examples/opera.pgn.
MOVES = (
    "e2e4 e7e5 g1f3 d7d6 d2d4 c8g4 d4e5 g4f3 d1f3 d6e5 f1c4 g8f6 f3b3 d8e7 b1c3 c7c6 c1g5 b7b5 "
    "c3b5 c6b5 c4b5 b8d7 e1c1 a8d8 d1d7 d8d7 h1d1 e7e6 b5d7 f6d7 b3b8 d7b8 d1d8"
)
GAME = MOVES.split()
# Not a measure of speed: it only turns a hang into a fault.
MAX_WAIT_SECONDS = 600
WATCHDOG_SECONDS = 60
# The values of exposure and focus.
AUTOMATIC, LOCKED = ["3", "1"], ["1", "0"]


def run(command: str) -> str:
    done = subprocess.run(command, shell=True, text=True, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stdout[-500:]}{done.stderr[-1000:]}")
    return done.stdout.strip()


def check(what: str, is_so: object, seen: object = "") -> None:
    print(f"ok     {what}" if is_so else f"FAULT  {what}: {seen}")


def wait_until(what: str, is_so: Callable[[], object], pause: float = 1.0) -> None:
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError(f"never happened: {what}")
        time.sleep(pause)


def expect(what: str, is_so: Callable[[], object]) -> None:
    wait_until(what, is_so)
    print(f"ok     {what}")


def settle() -> None:
    """Waits for udev to give a new device its group, if udev runs."""
    run("[ ! -d /run/systemd/system ] || udevadm settle")


def events() -> list[dict[str, Any]]:
    lines = EVENTS.read_text().splitlines(keepends=True) if EVENTS.exists() else []
    return [json.loads(line) for line in lines if line.endswith("\n")]


def is_announced(ply: int) -> bool:
    return any((it["event"], it.get("ply"), it.get("uci")) == ("move", ply, GAME[ply - 1]) for it in events())


def await_move(ply: int, pause: float = 0.5) -> None:
    wait_until(f"ply {ply}", lambda: is_announced(ply), pause)


def track(folder: Path, stderr: IO[str] | None = None) -> subprocess.Popen[bytes]:
    command = ["/usr/bin/kibitz", "track", "0", "--events", str(EVENTS), "--out", str(folder)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=stderr, env={"HOME": "/root"})


def set_for_services(variable: str, value: str) -> None:
    with open("/etc/default/kibitz", "a") as file:
        file.write(f'{variable}="{value}"\n')


class Service:
    def __init__(self, name: str) -> None:
        self.name = name

    def get(self, key: str) -> str:
        return run(f"systemctl show --value -p {key} {self.name}")

    def log(self) -> str:
        return run(f"journalctl -b -o cat -u {self.name}")

    def check_watchdog(self) -> None:
        time.sleep(1.5 * WATCHDOG_SECONDS)
        state = (self.get("SubState"), self.get("NRestarts"))
        check(f"{self.name} feeds its watchdog", state == ("running", "0"), state)
        os.kill(int(self.get("MainPID")), signal.SIGSTOP)
        expect(
            f"{self.name} is restarted when it hangs",
            lambda: (self.get("SubState"), self.get("NRestarts")) == ("running", "1"),
        )
        check("the watchdog did that", "Watchdog timeout" in self.log(), self.log())

    def stop(self) -> None:
        run(f"systemctl stop {self.name}")
        check(f"{self.name} stops cleanly", self.get("Result") == "success", self.log())


def start_recorder(flags: str) -> Service:
    set_for_services("RECORDER_ARGS", f"0 {flags} --events {EVENTS}")
    EVENTS.unlink(missing_ok=True)
    run(f"systemctl start {RECORDER}")
    return Service(RECORDER)


class JpegCamera:
    """/dev/video0, from v4l2loopback. Like a cheap webcam it pads its frames, and tears some."""

    def __init__(self, ply: int) -> None:
        run("modprobe v4l2loopback video_nr=0")
        self.device = os.open("/dev/video0", os.O_WRONLY)
        run("v4l2-ctl -d 0 -c keep_format=1 --set-fmt-video-out width=720,height=576,pixelformat=MJPG")
        settle()
        self.ply = ply
        threading.Thread(target=self.film, daemon=True).start()

    def film(self) -> None:
        frames = [(SHARE / f"{ply}.jpg").read_bytes() for ply in range(len(GAME) + 1)]
        while True:
            whole = frames[self.ply]
            # A torn frame is from later in the game, so reading it would show.
            torn = frames[-1][: len(frames[-1]) * 2 // 3] + b"\xff\xd9"
            for frame in (whole[:-2] + bytes(3) + whole[-2:], whole, torn):
                os.write(self.device, frame)
                time.sleep(0.2)

    def await_board(self) -> None:
        """Kibitz locks the controls once it has found the board."""
        wait_until("the locks", lambda: self.modes() == LOCKED)

    def modes(self) -> list[str]:
        text = run("v4l2-ctl -d 0 -C auto_exposure,focus_automatic_continuous")
        return re.findall(r": (\d)", text)


class VividCamera:
    """/dev/video0, from the kernel's vivid, which shows what is written to its output."""

    def __init__(self) -> None:
        run(
            "modprobe vivid node_types=0x101 num_inputs=1 input_types=2 num_outputs=1 output_types=0 "
            "ccs_cap_mode=0 ccs_out_mode=0 vid_cap_nr=0 vid_out_nr=1"
        )
        settle()
        run("v4l2-ctl -d 0 --set-standard pal && v4l2-ctl -d 1 --set-standard pal")
        run("v4l2-ctl -d 0 -c loop_video=1,osd_text_mode=2,percentage_of_dropped_buffers=80")
        self.picture = os.open("/run/picture.yuyv", os.O_WRONLY | os.O_CREAT)
        self.show(0)
        self.film()

    def film(self) -> None:
        self.holder = os.open("/dev/video1", os.O_WRONLY)
        command = "v4l2-ctl -d 1 --stream-out-mmap --stream-from /run/picture.yuyv --stream-loop"
        self.writer = subprocess.Popen(command.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def show(self, ply: int) -> None:
        os.pwrite(self.picture, (SHARE / f"{ply}.yuyv").read_bytes(), 0)

    def unplug(self) -> None:
        """Every use of the device fails from now on. It comes back when nobody has it open."""
        run("v4l2-ctl -d 0 -c disconnect=1")
        self.writer.kill()
        self.writer.wait()

    def plug_in(self) -> None:
        os.close(self.holder)
        self.film()


def install() -> None:
    run("dpkg --install /share/kibitz.deb")
    check("the package installs, with its user in the group video", "video" in run("id -nG kibitz"))
    for name in (RECORDER, DISPLAY):
        folder = Path(f"/etc/systemd/system/{name}.service.d")
        folder.mkdir()
        # An emulator can take half a minute over one of the window's first frames.
        times = f"WatchdogSec={WATCHDOG_SECONDS}\nTimeoutStopSec={MAX_WAIT_SECONDS}"
        (folder / "emulator.conf").write_text(f"[Service]\n{times}\nLimitCORE=0\n")
    # The display starts before this script does.
    Path("/etc/tmpfiles.d/devices.conf").write_text(f"d {EVENTS.parent} 777\n")
    set_for_services("DISPLAY_ARGS", f"watch 0 --out {STATE}/display --events {EVENTS}")
    # The machine has no GPU for the compositor.
    set_for_services("WLR_RENDERER", "pixman")
    settings = STATE / ".config/kibitz/config.ron"
    settings.parent.mkdir(parents=True)
    # An emulator has no time for an engine or for three dimensions.
    settings.write_text("(view: Flat, advice: Never)")
    run(f"chown -R kibitz: {STATE}")


def webcam() -> None:
    camera = JpegCamera(0)
    doctor = run("runuser -u kibitz -- kibitz doctor || true")
    check("doctor finds the camera", re.search(r"camera 0 .*720×576", doctor), doctor)

    with open("/tmp/stderr", "w+") as stderr:
        kibitz = track(Path("/tmp/games"), stderr)
        expect("exposure and focus are locked once the board is found", lambda: camera.modes() == LOCKED)
        for camera.ply in range(1, 5):
            await_move(camera.ply)
        check("padded frames are read, and torn ones are not", len(events()) == 4, events())
        kibitz.kill()
        expect("they are given back after a kill", lambda: camera.modes() == AUTOMATIC)
        stderr.seek(0)
        said = stderr.read()
        check("nothing is written to stderr", not said, said)

    # Any other position would be scanned, which takes an emulator two minutes.
    camera.ply = 0
    recorder = start_recorder(f"--out {STATE}/webcam")
    camera.await_board()
    run(f"systemctl kill --signal=KILL {RECORDER}")
    expect("they are given back when a whole service is killed", lambda: camera.modes() == AUTOMATIC)
    camera.await_board()
    recorder.stop()
    check("they are given back at a normal end", camera.modes() == AUTOMATIC, camera.modes())


def game() -> None:
    import evdev  # type: ignore[import-not-found]

    def press(key: int) -> None:
        for value in (1, 0):
            clock.write(evdev.ecodes.EV_KEY, key, value)
            clock.syn()

    def play(plies: range) -> None:
        for ply in plies:
            camera.show(ply)
            await_move(ply)
            press(evdev.ecodes.KEY_P)
            time.sleep(1)

    run("systemctl unmask cups.service && systemctl start cups.service")
    run("lpadmin -p paper -E -v cups-pdf:/ -P /usr/share/ppd/cups-pdf/CUPS-PDF_noopt.ppd && lpadmin -d paper")
    clock = evdev.UInput({evdev.ecodes.EV_KEY: [evdev.ecodes.KEY_P, evdev.ecodes.KEY_F8]}, name="clock")
    camera = VividCamera()
    folder = STATE / "game"
    flags = f"--out {folder} --time-control 90+30 --clock-device {clock.device.path} --white Morphy"
    recorder = start_recorder(flags)
    # After the game, a restart would scan the pieces, which takes an emulator two minutes.
    recorder.check_watchdog()
    # Nothing shows that the starting position has been seen.
    time.sleep(30)
    play(range(1, 11))

    camera.unplug()
    expect("an unplugged camera is noticed", lambda: "pictures have stopped" in recorder.log())
    camera.show(11)
    camera.plug_in()
    play(range(11, 12))
    check("a move made meanwhile is read when it is back", "pictures are back" in recorder.log())
    play(range(12, len(GAME) + 1))
    moves = [it["uci"] for it in events() if it["event"] in ("move", "revised")]
    check("a whole game is read through Video4Linux", moves == GAME, moves)

    press(evdev.ecodes.KEY_F8)
    expect("the clock's key prints through CUPS", lambda: run("lpstat -W completed -o"))
    # The queue's own PDF has only outlines, so the text is taken from the job.
    sheet = run(f"pdfinfo {STATE}/PDF/*.pdf && pdftotext /var/spool/cups/d*-001 -")
    check("it is the game's scoresheet", "Morphy" in sheet and "Rd8#" in sheet, sheet)
    check("the watchdog was fed throughout", recorder.get("NRestarts") == "1", recorder.log())
    recorder.stop()
    pgn = run(f"kibitz export {folder}")
    check("the game is saved with its result", "Rd8#" in pgn and '[Result "1-0"]' in pgn, pgn)
    journal = "".join(file.read_text() for file in folder.glob("*.journal"))
    presses = len(set(re.findall(r'pressed"(?::|,"value":)([\d.]+)', journal)))
    check("the presses of a uinput clock time the moves", presses >= len(GAME) - 1, presses)


def display() -> None:
    service = Service(DISPLAY)
    expect("the display starts with the computer, before its camera", lambda: service.get("SubState") == "running")
    camera = JpegCamera(0)
    camera.await_board()
    for camera.ply in range(1, 5):
        await_move(camera.ply)
    check("it reads a game under cage", len(events()) == 4, events())
    print("screen")
    service.check_watchdog()
    camera.await_board()
    camera.ply = 5
    expect("the game goes on after the restart", lambda: is_announced(5))
    service.stop()
    screen = Service("kibitz-screen")
    wait_until("the screen's end", lambda: screen.get("ActiveState") in ("inactive", "failed"))
    check("kibitz-screen stops cleanly with it", screen.get("Result") == "success", screen.log())


def power(cuts: int) -> None:
    """After so many cuts, each of which followed one move. The host compares what was saved."""
    folder = STATE / "power"
    # It is written after the move and never synced. If it lasted, a cut would prove nothing.
    unsynced = Path(f"/root/before-cut-{cuts}")
    if cuts:
        shutil.copytree(folder, SHARE / "saved", copy_function=shutil.copyfile)
        check(f"power cut {cuts} has lost what was not synced", not (unsynced.exists() and unsynced.read_text()))
    camera = JpegCamera(cuts)
    track(folder)
    camera.await_board()
    camera.ply += 1
    await_move(camera.ply, pause=0.02)
    unsynced.with_name(f"before-cut-{cuts + 1}").write_text("unsynced")
    print("announced")
    time.sleep(MAX_WAIT_SECONDS)


def main() -> None:
    found = re.search(r"devices\.step=([a-z]+)-?(\d*)", Path("/proc/cmdline").read_text())
    step, number = found.groups() if found else ("", "")
    EVENTS.parent.mkdir(exist_ok=True)
    try:
        if step == "power":
            power(int(number))
        else:
            {"install": install, "webcam": webcam, "game": game, "display": display}[step]()
    except Exception:  # noqa: BLE001
        print(f"FAULT  the step {step} broke off\n{traceback.format_exc(limit=-3)}")
        print(run("journalctl -b -o cat -n 25 -u 'kibitz*'"), *events()[-5:], sep="\n")
    run(f"journalctl -b >/share/{step}.log && sync")
    print("done")


if __name__ == "__main__":
    main()
