"""Each platform's download, grade sheet and feedback zip."""

from rocteach.platforms.download import files
from rocteach.platforms.feedback_zip import write_feedback_zip
from rocteach.platforms.known import PLATFORMS
from rocteach.platforms.platform import Feedback, Platform, Sheet
from rocteach.platforms.senders import find_senders
from rocteach.platforms.sheets import MAX_SHEET, read_sheet, split_name
from rocteach.platforms.upload_sheet import FilledSheet, fill_sheet

__all__ = [
    "MAX_SHEET",
    "PLATFORMS",
    "Feedback",
    "FilledSheet",
    "Platform",
    "Sheet",
    "files",
    "fill_sheet",
    "find_senders",
    "read_sheet",
    "split_name",
    "write_feedback_zip",
]
