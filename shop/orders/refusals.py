from shop.infra.refusals import Refusal


class WrongState(Refusal):
    code = "wrong_state"

    def __init__(self, status: str, action: str) -> None:
        super().__init__(f"This order is {status}, so it cannot be {action}.")


class LimitReached(Refusal):
    code = "limit_reached"

    def __init__(self, limit: int | None) -> None:
        super().__init__(f"This sale allows {limit} of each product for each customer, over all their orders.")
