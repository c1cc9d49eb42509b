"""Confinement that needs no root and no namespace: Landlock for files, seccomp for the rest.

Landlock's later versions cover sockets and signals too, but Ubuntu 24.04 came with version 4.
"""

import ctypes
import errno
import os
import socket
from contextlib import suppress
from typing import Any

import pyseccomp as seccomp
from landlockpy import AccessFS, AccessNet, Ruleset, Scope, fs_for_abi, scope_for_abi

_REFUSED = (
    "socket io_uring_setup",
    # What outlives a process.
    "shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl",
    "mq_open mq_unlink add_key request_key keyctl",
    # Changes to a file that Landlock does not see.
    "truncate chown fchown lchown fchownat utime utimes futimesat utimensat",
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr",
    # Changes to other processes.
    "setpriority ioprio_set pidfd_send_signal",
)
# These seem to succeed. shutil.copy sets a mode, and one process group can be ended in one step.
_IGNORED = "chmod fchmod fchmodat setsid setpgid"
_ON_ITSELF_ONLY = "prlimit64 sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
_SIGNALLING = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
# From fchmodat2 on, with the same numbers on every processor. The C library does without them.
_NEWER_CALLS = range(452, 512)
_F_SETOWN, _F_SETOWN_EX = 8, 15
_LARGEST_PID = 2**22
_CAPABILITY_VERSION = 0x20080522

_REFUSE = seccomp.ERRNO(errno.EPERM)


def confine_server(rules: dict[str, Any]) -> None:
    """For good, and for every process that this one starts. Its working folder may be written."""
    _restrict(rules, "/proc")
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    _add(calls, _REFUSE, " ".join(_REFUSED))
    _add(calls, seccomp.ERRNO(0), _IGNORED)
    _add(calls, _REFUSE, _ON_ITSELF_ONLY, seccomp.Arg(0, seccomp.NE, 0))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # Such a pair can send to any address.
        _add(calls, _REFUSE, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    for command in (_F_SETOWN, _F_SETOWN_EX):  # They have the kernel send a signal.
        _add(calls, _REFUSE, "fcntl", seccomp.Arg(1, seccomp.MASKED_EQ, 0xFFFFFFFF, command))
    for number in _NEWER_CALLS:
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    calls.load()
    _drop_capabilities()


def confine_notebook(rules: dict[str, Any]) -> None:
    """A further layer, which keeps one notebook from the server and from other processes."""
    own = f"/proc/{os.getpid()}"
    os.open(own, os.O_PATH)  # Left open: the rule lasts only while the kernel keeps this folder.
    _restrict(rules, own)
    if Scope.SIGNAL not in scope_for_abi(rules["version"]):
        # Its own children have higher numbers. A negative number, for a group, reads as huge.
        calls = seccomp.SyscallFilter(seccomp.ALLOW)
        _add(calls, _REFUSE, _SIGNALLING, seccomp.Arg(0, seccomp.LT, os.getpid()))
        _add(calls, _REFUSE, _SIGNALLING, seccomp.Arg(0, seccomp.GT, _LARGEST_PID))
        calls.load()


def _restrict(rules: dict[str, Any], processes: str) -> None:
    everything, scope = fs_for_abi(rules["version"]), scope_for_abi(rules["version"])
    with Ruleset(handled_fs=everything, handled_net=AccessNet.NONE, scoped=scope) as ruleset:
        for path in [*rules["read"], processes]:
            listing = AccessFS.READ_DIR if os.path.isdir(path) else AccessFS.NONE
            with suppress(FileNotFoundError):
                ruleset.allow_path(path, AccessFS.READ_FILE | AccessFS.EXECUTE | listing)
        for path in rules["list"]:
            ruleset.allow_path(path, AccessFS.READ_DIR)
        ruleset.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        ruleset.allow_path(".", everything)
        ruleset.restrict()


def _add(calls: seccomp.SyscallFilter, action: int, names: str, *when: seccomp.Arg) -> None:
    for name in names.split():
        calls.add_rule(action, name, *when)


def _drop_capabilities() -> None:
    """In case the instructor is root, as in many containers."""
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, none):
        raise OSError(ctypes.get_errno(), "could not give up root's rights")
