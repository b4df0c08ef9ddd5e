"""The shape of an opening: a few come early, and the rest all at once. Add this file to Locust's `-f`."""

from locust import LoadTestShape

from loadtests.scenarios import OPENS_AFTER


class MidnightSpike(LoadTestShape):
    use_common_options = True

    def tick(self) -> tuple[int, float]:
        assert self.runner
        assert self.runner.environment.parsed_options
        options = self.runner.environment.parsed_options
        if self.get_run_time() < OPENS_AFTER:
            early = max(1, options.num_users // 5)
            return early, max(1, early / (OPENS_AFTER - 2))
        return options.num_users, options.spawn_rate
