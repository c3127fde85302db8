import signal

import pytest
import requests


def test_a_second_process_answers_on_the_same_port_and_ends_with_the_first(installation):
    server = installation.serve(options=["--processes", "2"])
    health = f"{server.address}/health/"
    # After this link the first process holds no lock on the database.
    server.next_link()
    server.process.send_signal(signal.SIGSTOP)
    try:
        assert requests.get(health, timeout=30).json() == {"status": "ok"}
    finally:
        server.process.send_signal(signal.SIGCONT)
    server.process.kill()
    # The pipe closes once every process that inherited it has gone.
    server.process.stdout.read()
    with pytest.raises(requests.ConnectionError):
        requests.get(health, timeout=30)
