import time
from concurrent.futures import ThreadPoolExecutor

from shop.infra.locks import Lock, MultiLock


def test_threads_take_turns_with_rising_tokens():
    tokens = []

    def work(_):
        with MultiLock(["b", "a"], wait=60) as locks:
            locks.ensure_held()
            before = len(tokens)
            time.sleep(0.002)
            assert len(tokens) == before
            tokens.append(locks["a"].token)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(100)))
    assert tokens == sorted(set(tokens))
    Lock("a").raise_token_floor(2**60)
    with Lock("a", renewed_lease=0.6) as lock:
        time.sleep(1)
        assert lock.token == 2**60 + 1
