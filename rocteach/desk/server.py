"""`rocteach desk`: a Jupyter Server on the loopback address, with the desk and formgrader on it."""

import os
import secrets
import warnings
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import JupyterServerAuthWarning, url_path_join
from tornado import web
from traitlets.config import Config

from rocteach.desk import handlers
from rocteach.desk.state import Desk, NoCourse
from rocteach.errors import UserError

FIRST_PORT = 8890


class DeskServer(ServerApp):
    # No kernels, and none of the folder's files.
    default_services = ("auth", "security")  # type: ignore[assignment]

    @property
    def address(self) -> str:
        return (
            f"http://{self.ip}:{self.port}{self.default_url}?token={self.identity_provider.token}"
        )

    def close_desk(self) -> None:
        self.web_app.settings["desk"].worker.close()
        self.remove_server_info_file()
        self.remove_browser_open_files()

    def load_config_file(self, *arguments: Any, **options: Any) -> None:
        """The user's own Jupyter settings could open the server to the network, or to anyone."""

    def init_signal(self) -> None:
        """Ctrl-C then stops it at once, without Jupyter's question."""

    def exit(self, exit_status: Any = 0) -> None:
        raise UserError(f"The desk cannot listen on port {self.port}. Choose another with --port.")


def serve(course: Path, port: int | None = None, open_browser: bool = True) -> None:
    """Serve the desk until Ctrl-C."""
    server = make_server(course, port, open_browser)
    message = f"The desk is at {server.address}\nLeave this window open. Ctrl-C stops the desk."
    server.io_loop.add_callback(print, message, flush=True)
    try:
        server.start()
    finally:
        server.close_desk()


def make_server(course: Path, port: int | None, open_browser: bool) -> DeskServer:
    config = Config()
    config.Desk.course = str(course)
    config.IdentityProvider.token = secrets.token_hex(24)
    config.ContentsManager.files_handler_class = None
    config.ServerApp.update(
        ip="127.0.0.1",
        port=port or FIRST_PORT,
        port_retries=0 if port else 50,
        default_url="/desk/term",
        open_browser=open_browser,
        allow_root=True,
        allow_unauthenticated_access=False,
        jpserver_extensions={"rocteach.desk": True},
        reraise_server_extension_failures=True,
        log_level="ERROR",
    )
    server = DeskServer(config=config)
    server.initialize([], find_extensions=False)
    return server


class FormgraderHandler(handlers.DeskHandler):
    @web.authenticated
    def get(self) -> None:
        """Formgrader reads its course once, from the working directory, so it is loaded now."""
        from nbgrader.server_extensions.formgrader import load_jupyter_server_extension

        try:
            root = self.desk.opened.course.root
        except NoCourse:
            return self.redirect("welcome")
        if self.serverapp and self.settings.get("formgrader_course") != root:
            os.chdir(root)
            self.serverapp.root_dir = str(root)
            # Jupyter would warn that formgrader's own scripts and fonts need no token.
            with warnings.catch_warnings(action="ignore", category=JupyterServerAuthWarning):
                load_jupyter_server_extension(self.serverapp)
            self.settings["formgrader_course"] = root
        self.redirect(url_path_join(self.base_url, "formgrader", "gradebook"))


def _load_jupyter_server_extension(server: ServerApp) -> None:
    desk = Desk(Path(server.config.Desk.get("course", server.root_dir)))
    base, shared = url_path_join(server.base_url, "desk"), {"desk": desk, "jobs": {}}
    routes = [
        (f"{base}/progress", handlers.ProgressHandler, shared),
        (f"{base}/admit", handlers.AdmitHandler, shared),
        (f"{base}/drop", handlers.DropHandler, shared),
        (f"{base}/formgrader", FormgraderHandler, shared),
        (f"{base}/([a-z-]+)", handlers.PageHandler, shared),
    ]
    server.web_app.settings["desk"] = desk
    server.web_app.add_handlers(".*$", routes)
