"""The instructor's desk: the commands behind one page, as an extension of Jupyter Server.

`handlers` speaks HTTP, and hands each request to a function of `pages` or `actions`. Those run one
at a time, on the thread of `worker`, and reach the course through `open_course`.
"""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": "rocteach.desk.server"}]
