"""A process that drives LibreOffice, and answers a line of JSON with a line of JSON."""

import json
import os
import signal
import subprocess
import threading

PATIENCE = 240


class Worker:
    def __init__(self, command, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        # In a group of its own, so that the office that it starts can be ended with it.
        self.process = subprocess.Popen(command, start_new_session=True, **pipes, **options)

    def ask(self, request, seconds=PATIENCE):
        deadline = threading.Timer(seconds, self.kill)
        deadline.start()
        try:
            print(json.dumps(request, default=str), file=self.process.stdin, flush=True)
            reply = self.process.stdout.readline()
        finally:
            deadline.cancel()
        if not reply:
            raise RuntimeError(f"LibreOffice failed, or took over {seconds} s, on {request}"[:500])
        return json.loads(reply)

    def close(self):
        try:
            self.process.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self):
        if hasattr(os, "killpg"):
            os.killpg(self.process.pid, signal.SIGKILL)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.process.pid)], check=False)
