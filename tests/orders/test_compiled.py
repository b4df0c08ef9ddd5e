import pytest
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import Q
from django.forms import model_to_dict

from loadtests.details import ADDRESS
from shop.accounts.models import User
from shop.infra.compiled import compiled, compiled_rows, is_among, together
from shop.infra.statements import send, upsert
from shop.orders.models import Address, Order, lines_of
from shop.orders.steps import lock_order
from shop.preparing.starting import run_start_steps_before_forking
from shop.sales.models import Offer
from tests.support.selling import buy, make_buyer, make_sale

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def orders():
    make_sale(stock={"A": 5, "B": 5}, ships_to=["US", "VN"])
    priced, plain = buy(make_buyer()), buy(make_buyer())
    Order.objects.filter(id=priced.id).update(stored_adjustments=[{"name": "100%", "amount": 1}])
    Address.objects.create(order=priced, **ADDRESS)
    return priced, plain


def test_objects_and_their_relations_are_the_orms_own_in_one_query(orders, django_assert_num_queries):
    find = compiled(Order, "sale", "address", "terms")(lambda order_id: Order.objects.filter(id=order_id))
    for order, has_address in zip(orders, [True, False], strict=True):
        expected = Order.objects.select_related("sale", "address").get(id=order.id)
        with django_assert_num_queries(1):
            [found] = find(order_id=order.id)
            assert [model_to_dict(each) for each in (found, found.sale)] == [
                model_to_dict(each) for each in (expected, expected.sale)
            ]
            assert (hasattr(found, "address"), found.terms) == (has_address, None)
            if has_address:
                assert (found.address.lines, found.address.order) == (expected.address.lines, found)


def test_a_query_is_built_once_and_takes_each_calls_own_arguments(orders):
    built = []

    @compiled(Offer, "variant", "variant__product")
    def find(*, ids, sku):
        built.append(True)
        return Offer.objects.filter(is_among("id", ids)).exclude(variant__sku=sku)

    def names(**arguments):
        return [offer.variant.product.name for offer in find(**arguments)]

    ids = list(Offer.objects.values_list("id", flat=True))
    assert names(ids=ids, sku="' OR %s") == ["Product A", "Product B"]
    assert [names(ids=ids, sku="A"), names(ids=ids[:1], sku="B")] == [["Product B"], ["Product A"]]
    assert (names(ids=[], sku=""), built) == ([], [True])


def test_queries_sent_together_each_get_their_own_rows(orders, django_assert_num_queries):
    priced, plain = orders
    names = compiled_rows(lambda order_id: Address.objects.filter(order=order_id).values_list("name"))
    with django_assert_num_queries(1):
        found = together(
            names.later(order_id=plain.id), lines_of.later(order_id=plain.id), names.later(order_id=priced.id)
        )
    assert found == [[], list(plain.lines.all()), [(ADDRESS["name"],)]]


def test_upsert_adds_a_row_or_changes_the_named_fields(orders):
    send(*(upsert(Address(order=order, name="New", line1="New"), ["name"]) for order in orders))
    rows = compiled_rows(lambda order_id: Address.objects.filter(order=order_id).values_list("name", "line1"))
    assert [rows(order_id=order.id) for order in orders] == [[("New", ADDRESS["line1"])], [("New", "New")]]


def test_an_order_is_not_locked_outside_a_transaction(orders):
    with pytest.raises(transaction.TransactionManagementError):
        lock_order(orders[0].id)


def test_a_node_builds_every_query_before_it_forks(orders):
    built = []

    @compiled(Order)
    def lock(*, order_id):
        built.append(True)
        return Order.objects.select_for_update().filter(id=order_id)

    run_start_steps_before_forking()
    assert len(built) == 1
    with transaction.atomic():
        assert (lock(order_id=orders[0].id), len(built)) == ([orders[0]], 1)


def test_asking_for_a_user_by_key_gives_what_djangos_own_query_does():
    buyer, group = make_buyer(), Group.objects.create(name="Others")
    assert model_to_dict(User.objects.get(pk=buyer.pk)) == model_to_dict(User.objects.all().get(pk=buyer.pk))
    for ask in (
        lambda: User.objects.get(pk=10**30),
        lambda: User.objects.get(pk=buyer.pk, is_staff=True),
        lambda: User.objects.get(Q(is_staff=True), pk=buyer.pk),
        lambda: group.user_set.get(pk=buyer.pk),
    ):
        with pytest.raises(User.DoesNotExist):
            ask()
