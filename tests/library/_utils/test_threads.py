import time

import pytest

from ruleveil._utils.threads import in_threads


def test_answers_keep_the_order_of_their_tasks_whichever_ends_first():
    def slower_at_first(number):
        time.sleep(0.002 * (number % 3 == 0))
        return -number

    assert list(in_threads(slower_at_first, range(30))) == [-number for number in range(30)]


def test_the_first_error_is_raised_and_few_tasks_run_ahead_of_it():
    started = []

    def refuse(number):
        started.append(number)
        if number >= 3:
            raise ValueError(number)

    with pytest.raises(ValueError, match="3"):
        list(in_threads(refuse, range(1000)))
    assert len(started) < 20
