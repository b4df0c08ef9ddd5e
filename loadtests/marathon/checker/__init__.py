"""Compare what each client was told with the rows, the gateway's records, the inbox and the webhooks.

This package uses only the standard library, so it cannot share a mistake with the shop. It takes plain JSON.
"""

from typing import Any

from . import goods, lines, messages, money
from .sales import sales_in

# Findings that no waiting can mend.
BEYOND_MENDING = ("oversold", "over the limit", "overtaken", "wrong total", "wrong code", "wrong draw", "wrong order")
CHECKS = [
    *(goods.orders_as_told, goods.stock, goods.limits, goods.doors),
    *(money.totals, money.charges, money.discount_uses),
    *(lines.draw, lines.line, lines.queue),
    *(messages.mails, messages.events),
]


def check(evidence: dict[str, Any]) -> list[str]:
    findings = [
        f"{finding} (sale {sale.slug})" for sale in sales_in(evidence) for each in CHECKS for finding in each(sale)
    ]
    orders = {order["id"] for order in evidence["orders"]}
    findings += [
        f"wrong charge: {each} is for no order" for each in evidence["charges"] if each["order_id"] not in orders
    ]
    failed = (each for each in evidence["history"] if 500 in each.get("failures", ()))
    findings += [f"server error: {each['step']} was answered 500 (sale {each['sale']})" for each in failed]
    return sorted(findings, key=lambda finding: not finding.startswith(BEYOND_MENDING))
