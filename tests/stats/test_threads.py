import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import xl_logit
from tests.support.models import simulated
from xl_logit.stats import matrix, threads


def blas_threads():
    return {
        library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
    }


def test_blas_has_one_thread_within_and_the_callers_again_after_an_error(monkeypatch):
    monkeypatch.setattr(threads, "WORKERS", 2)
    seen = []

    @threads.one_blas_thread()
    def failing():
        with threads.one_blas_thread():
            seen.append(blas_threads())
        seen.append(blas_threads())
        raise KeyError

    with threadpool_limits(3, user_api="blas"):
        if blas_threads() != {3}:
            pytest.skip("this BLAS has no threads to limit")
        with pytest.raises(KeyError):
            failing()
        assert [*seen, blas_threads()] == [{1}, {1}, {3}]


def test_the_number_of_cores_changes_no_digit(monkeypatch):
    data, answers, shares = simulated(rows=300_000), {}, set()

    def counting(work, jobs):
        shares.add(len(jobs))
        return threads.in_parallel(work, jobs)

    monkeypatch.setattr(matrix, "in_parallel", counting)
    for workers in (1, 3):
        monkeypatch.setattr(matrix, "WORKERS", workers)
        answers[workers] = xl_logit.fit(data, "y").terms.to_csv()
        assert max(shares) == workers
    assert answers[1] == answers[3]
