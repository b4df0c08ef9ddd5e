"""The demo's products, drawn on the spot. Each takes the two shades of its shell."""

from .easel import Easel

type Shell = tuple[str, str]

CHALK, INK, GOLD = ("#ffffff", "#d5d2de"), ("#4a4760", "#1d1b29"), ("#ffe29a", "#d1932b")
CORAL, MINT = ("#ff8264", "#dd3a24"), ("#a5f0d8", "#3dbb99")
GLASS, RUBBER, STEEL = ("#1f1c30", "#0b0a14"), ("#3a3749", "#17151f"), ("#e9e8f0", "#8d8aa0")


def console(shell: Shell) -> Easel:
    easel = Easel()
    for left in (330, 1370):
        easel.slab((left, 375, left + 300, 500), 50, RUBBER)
    easel.slab((200, 430, 1800, 1115), 215, shell[1])
    easel.slab((200, 410, 1800, 1090), 215, shell)
    easel.slab((530, 455, 1470, 1045), 44, GLASS)
    _sunset(easel)
    for x, y in ((368, 630), (1632, 890)):
        easel.disc(x, y, 92, (shell[1], shell[0]))
        easel.disc(x, y + 4, 70, RUBBER)
        easel.disc(x, y + 2, 48, RUBBER[::-1])
    easel.slab((283, 862, 453, 918), 14, RUBBER[0])
    easel.slab((340, 805, 396, 975), 14, RUBBER[0])
    for x, y in ((1632, 558), (1632, 702), (1560, 630), (1704, 630)):
        easel.disc(x, y + 6, 37, shell[1])
        easel.disc(x, y, 36, CORAL)
    return easel


def _sunset(easel: Easel) -> None:
    easel.slab((565, 490, 1435, 850), 12, ("#35207f", "#ff7b72"))
    for star in range(18):
        easel.disc(590 + star * 277 % 820, 510 + star * 53 % 130, 3, "#ffffff")
    easel.disc(1000, 740, 135, ("#fff3a8", "#ff6f61"))
    easel.shape([(565, 850), (565, 740), (670, 660), (760, 760), (820, 725), (950, 850)], ("#5b2d9e", "#2c1665"))
    easel.shape([(1040, 850), (1190, 700), (1260, 765), (1340, 680), (1435, 770), (1435, 850)], ("#5b2d9e", "#2c1665"))
    easel.slab((565, 840, 1435, 1010), 12, ("#23104f", "#120a2c"))
    for y in (842, 866, 902, 955):
        easel.slab((565, y, 1435, y + 4), 0, "#e455b4")
    for lane in range(-4, 5):
        far, near = 1000 + lane * 36, 1000 + lane * 105
        easel.shape([(far - 2, 842), (far + 2, 842), (near + 3, 1010), (near - 3, 1010)], "#e455b4")


def headphones(shell: Shell) -> Easel:
    easel = Easel()
    easel.arc((585, 265, 1415, 1150), 205, 335, 85, RUBBER)
    easel.arc((535, 220, 1465, 1200), 180, 360, 74, shell)
    for rod, cup, pad, badge in ((555, 490, 660, 462), (1411, 1270, 1190, 1488)):
        easel.slab((rod, 700, rod + 34, 860), 8, STEEL)
        easel.slab((pad, 745, pad + 150, 1265), 75, RUBBER)
        easel.slab((badge, 900, badge + 50, 1110), 24, GOLD)
        easel.slab((cup, 780, cup + 240, 1230), 112, shell)
    return easel


def watch(shell: Shell) -> Easel:
    easel = Easel()
    easel.slab((815, 150, 1185, 1350), 110, shell)
    for y in (1190, 1270):
        easel.disc(1000, y, 17, RUBBER)
    easel.slab((1270, 600, 1345, 720), 22, STEEL)
    easel.slab((700, 400, 1300, 1100), 175, STEEL)
    easel.slab((724, 424, 1276, 1076), 152, GLASS)
    for radius, end, paint in ((220, 200, CORAL), (160, 130, GOLD), (100, 60, MINT)):
        ring = (1000 - radius, 750 - radius, 1000 + radius, 750 + radius)
        easel.arc(ring, 0, 360, 46, "#2b2840")
        easel.arc(ring, -90, end, 46, paint)
        easel.disc(1000, 773 - radius, 23, paint[0])
    return easel


def speaker(shell: Shell) -> Easel:
    easel = Easel()
    easel.arc((700, 270, 1300, 800), 180, 360, 50, ("#d9a066", "#7a4a21"))
    for left in (560, 1290):
        easel.slab((left, 1130, left + 150, 1205), 26, RUBBER)
    easel.slab((380, 490, 1620, 1170), 140, shell)
    easel.slab((440, 550, 1340, 1110), 90, RUBBER[::-1])
    for x in (675, 1105):
        for radius, paint in ((195, STEEL), (182, GLASS), (150, RUBBER[::-1]), (62, GOLD)):
            easel.disc(x, 830, radius, paint)
    for y in (665, 830, 995):
        easel.disc(1478, y + 8, 58, shell[1])
        easel.disc(1478, y, 56, CHALK)
        easel.slab((1473, y - 44, 1483, y - 10), 4, INK[0])
    return easel


def camera(shell: Shell) -> Easel:
    easel = Easel()
    easel.slab((500, 355, 650, 450), 22, CORAL)
    easel.slab((1290, 365, 1500, 450), 16, STEEL)
    easel.slab((380, 420, 1620, 1150), 100, shell)
    easel.slab((380, 640, 1620, 1040), 0, RUBBER)
    easel.slab((1350, 480, 1540, 590), 26, GLASS)
    easel.slab((470, 490, 650, 580), 20, GOLD)
    rings = ((325, STEEL), (298, GLASS), (250, RUBBER), (215, STEEL[::-1]), (202, GLASS), (160, ("#27206e", "#35b6d4")))
    for radius, paint in (*rings, (85, GLASS)):
        easel.disc(1000, 810, radius, paint)
    easel.disc(940, 742, 34, "#e9f3ff")
    easel.disc(1075, 885, 14, "#b5ecff")
    return easel


def keyboard(shell: Shell) -> Easel:
    easel = Easel()
    easel.slab((200, 450, 1800, 1080), 64, shell[1])
    easel.slab((200, 430, 1800, 1055), 64, shell)
    easel.slab((238, 468, 1762, 1017), 30, GLASS)
    rows = ([4] * 12, [6, *[4] * 9, 6], [7, *[4] * 8, 9], [5, 5, 5, 21, 4, 4, 4])  # In quarters of a key.
    for row, widths in enumerate(rows):
        left, top = 260, 484 + row * 131
        for column, quarters in enumerate(widths):
            right = left + quarters * 31 - 10
            paint = CORAL if (row, column) in {(0, 0), (2, 9)} else MINT if 4 < quarters < 21 else CHALK
            easel.slab((left, top, right, top + 122), 20, paint[1])
            easel.slab((left + 10, top + 6, right - 10, top + 98), 16, paint[0])
            left = right + 10
    return easel
