"""Drives `wavesim view` under Xvfb with keys and mouse, and checks what its window then shows.

usage: drive-window.py search.ll
"""
import os
import subprocess
import sys
import time

PATIENCE = 60  # seconds; only a failing test waits this long
VIEW = ["wavesim", "view", sys.argv[1], "--builtin", "--arg", "rounds=8", "--grid", "2",
        "--block", "128"]
ACTIVE, WAITING = bytes.fromhex("0072b2"), bytes.fromhex("dde2e7")


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert viewer.poll() is None, f"the viewer ended before {what}"
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    print("saw", what, flush=True)
    return result


def find_window():
    return subprocess.run(["xdotool", "search", "--onlyvisible", "--class", "wavesim"],
                          stdout=subprocess.PIPE, text=True).stdout.strip()


def send(*words):
    output("xdotool", *map(str, words))


def point(x, y):
    send("mousemove", "--window", window, x, y)


def click(x, y):
    point(x, y)
    send("click", 1)


def expect_title(*parts):
    wait_for(parts, lambda: all(
        part in output("xdotool", "getwindowname", window, text=True) for part in parts))


def pixels():
    return output("import", "-silent", "-window", window, "-depth", "8", "rgb:-")


def pixel(image, x, y, width=1440):
    return image[3 * (y * width + x):][:3]


def screenshot(*options):
    png = output(*VIEW, *options, "--screenshot", "-")
    return output("convert", "png:-", "-depth", "8", "rgb:-", input=png)


def expect_picture(what, picture):
    wait_for(what, lambda: pixels() == picture)


def drive():
    expect_title("@search", "workgroup 0,0,0", "wave 0", "step 10: the branch in %probe")
    point(700, 10)
    send("windowfocus", "--sync", window)

    send("key", "s", "Right", "Right", "Left")
    expect_title("step 17: %i")
    at_17 = screenshot("--step", "17")
    expect_picture("the third round", at_17)
    # In that round lanes 0 and 1 wait, and lane 2 runs.
    assert [pixel(at_17, 262, 114 + 4 * lane) for lane in range(3)] == [WAITING, WAITING, ACTIVE]

    send("key", "question")
    wait_for("the list of keys", lambda: pixels() != at_17)
    send("key", "Escape")
    expect_picture("the list closed", at_17)

    point(400, 200)
    send("keydown", "ctrl", "click", 4, "click", 4, "keyup", "ctrl")
    wait_for("the map zoomed", lambda: pixel(pixels(), 262, 122) == WAITING)
    send("key", "z")
    expect_picture("the whole map", at_17)

    click(750, 200)
    expect_title("step 60: the ret in %exit")
    click(800, 460)
    pinned = screenshot("--step", "60", "--value", "shifted")
    expect_picture("a pinned value", pinned)
    point(1100, 460)
    wait_for("all of its instruction", lambda: pixels() != pinned)
    click(350, 516)
    expect_title("lane 3")
    send("key", "Escape")
    click(1000, 675)
    expect_title("step 8: %next")
    point(100, 200)
    send("mousedown", 1, "mousemove", "--window", window, 46, 200, "mouseup", 1)
    expect_title("step 0: %out")

    send("key", "w", "g", "5", "Return")
    expect_title("workgroup 1,0,0", "wave 1", "step 5: %i")
    expect_picture("another wave", screenshot("--workgroup", "1", "--wave", "1", "--step", "5"))

    send("windowsize", window, 1100, 700)
    wait_for("the map in a smaller window", lambda: len(image := pixels()) == 3 * 1100 * 700
             and pixel(image, 565, 130, 1100) == ACTIVE and pixel(image, 700, 130, 1100) != ACTIVE)
    send("key", "q")
    assert viewer.wait(PATIENCE) == 0


# Xvfb picks a free display, and writes its number once it is ready.
server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24",
                           "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE, text=True)
viewer = None
try:
    number = server.stdout.readline().strip()
    assert number, "Xvfb did not start"
    os.environ.update(DISPLAY=":" + number, SDL_VIDEODRIVER="x11",
                      DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS="disabled:")
    viewer = subprocess.Popen(VIEW)
    window = wait_for("a window", find_window)
    drive()
finally:
    for process in viewer, server:
        if process:
            process.terminate()
            process.wait()
