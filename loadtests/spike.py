"""The shape of an opening: a few come early, and the rest all at once. Add this file to Locust's `-f`."""

from locust import LoadTestShape

from loadtests.scenarios import OPENS_AFTER


class MidnightSpike(LoadTestShape):
    use_common_options = True
    is_over = False  # The director sets it.

    def tick(self) -> tuple[int, float] | None:
        assert self.runner
        if self.is_over:
            self.runner.stop()  # From here: stopped from outside, a shape makes Locust quit before the audit.
            return None
        assert self.runner.environment.parsed_options
        options = self.runner.environment.parsed_options
        if self.get_run_time() < OPENS_AFTER:
            early = max(1, options.num_users // 5)
            return early, max(1, early / (OPENS_AFTER - 2))
        return options.num_users, options.spawn_rate
