"""The system calls that research code has no use for, and through which most escapes from a sandbox go."""

import errno
import socket
import tempfile
import termios
from typing import IO

_REFUSED = (
    *("ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd", "kcmp", "perf_event_open", "bpf"),
    *("userfaultfd", "add_key", "request_key", "keyctl", "io_uring_setup", "io_uring_enter", "io_uring_register"),
    *("unshare", "setns", "mount", "umount2", "pivot_root", "chroot", "open_by_handle_at"),
    *("fsopen", "fsconfig", "fsmount", "fspick", "move_mount", "open_tree", "mount_setattr"),
    *("init_module", "finit_module", "delete_module", "kexec_load", "kexec_file_load", "reboot", "syslog"),
    *("acct", "quotactl", "swapon", "swapoff"),
)
_LOW_WORD = 0xFFFFFFFF


def compiled_filter() -> IO[bytes]:
    """As bubblewrap's `--seccomp` reads it. Raises RuntimeError where libseccomp is missing."""
    import pyseccomp as seccomp

    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for name in _REFUSED:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(refuse, name)
    rules.add_rule(refuse, "ioctl", seccomp.Arg(1, seccomp.MASKED_EQ, _LOW_WORD, termios.TIOCSTI))
    # Some families, such as the one that reaches a virtual machine's host, ignore network namespaces.
    no_family = seccomp.ERRNO(errno.EAFNOSUPPORT)
    rules.add_rule(no_family, "socket", seccomp.Arg(0, seccomp.GT, socket.AF_NETLINK))
    for family in set(range(socket.AF_NETLINK)) - {socket.AF_UNIX, socket.AF_INET, socket.AF_INET6}:
        rules.add_rule(no_family, "socket", seccomp.Arg(0, seccomp.EQ, family))
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    rules.export_bpf(file)
    file.seek(0)
    return file
