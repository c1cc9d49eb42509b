"""The platforms. A new one is a file beside this, with a `Platform` that is listed here."""

from rocteach.platforms.blackboard import Blackboard
from rocteach.platforms.brightspace import Brightspace
from rocteach.platforms.canvas import Canvas
from rocteach.platforms.moodle import Moodle
from rocteach.platforms.no_platform import Folder
from rocteach.platforms.platform import Platform

# `Folder` comes last, because it takes any sheet for a class list.
PLATFORMS: dict[str, Platform] = {
    each.key: each for each in (Moodle(), Blackboard(), Brightspace(), Canvas(), Folder())
}
