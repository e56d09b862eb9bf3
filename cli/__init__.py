"""The `campaign` command."""

import gc

INTERRUPTED = 130


def main() -> int:
    try:
        gc.disable()  # collecting while modules load would add a tenth to every command
        from cli.process import run_process

        gc.freeze()
        gc.enable()
        return run_process()
    except KeyboardInterrupt:
        return INTERRUPTED
