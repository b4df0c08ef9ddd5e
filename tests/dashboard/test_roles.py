import pytest
from django.contrib.auth.models import Group, Permission

from shop.accounts.models import User
from shop.catalog.models import Product, Variant
from shop.dashboard.roles import ROLES, install_roles
from shop.orders.models import Order
from tests.support.forms import form_of
from tests.support.selling import make_sale

from .staff import ORDERS, room, signed_in_as, stock_form, write_order

pytestmark = pytest.mark.django_db

RUNNING = {"pause", "resume", "rate", "audit", "stock", "end", "add a product", "add a sale", "edit a sale"}
MAY = {"Viewer": set(), "Sale manager": RUNNING, "Fulfilment": {"fulfil"}, "Refunds": {"refund"}}


def all_that_works(client):
    sale, works = make_sale(stock=5, queue_rate=1), set()
    looks = [room(sale), f"{room(sale)}live/", f"{room(sale)}journal/", ORDERS, f"{ORDERS}export/"]
    looks += [f"/admin/sales/sale/{sale.pk}/change/", f"/admin/catalog/product/{Product.objects.get().pk}/change/"]
    works |= {"look" if client.get(path).status_code == 200 else "cannot look" for path in looks}
    forms = {"add a product": "catalog/product/add", "add a sale": "sales/sale/add"}
    works |= {name for name, path in forms.items() if client.get(f"/admin/{path}/").status_code == 200}
    if client.post(f"/admin/sales/sale/{sale.pk}/change/").status_code != 403:
        works.add("edit a sale")
    for step in ("pause", "resume", "rate", "audit", "stock", "end"):
        before = sale.journal.count()
        client.post(room(sale), stock_form(sale, 1, step=step, rate=2))
        works |= {step} if sale.journal.count() > before else set()
    for action in ("fulfil", "refund"):
        order = write_order(sale, status="paid")
        chosen = {"_selected_action": order.pk, "confirmed": "yes"}
        client.post(ORDERS, {"action": action, **chosen})
        client.post(f"{ORDERS}{order.pk}/change/", {"CHANGE_FORM-action": action, **chosen})
        works |= {action} if Order.objects.get(pk=order.pk).status != "paid" else set()
    return works


@pytest.mark.parametrize("role", ROLES)
def test_a_role_can_look_and_do_its_own_job_and_nothing_else(role):
    assert all_that_works(signed_in_as(role)) == {"look", *MAY[role]}


def test_staff_with_no_role_can_do_nothing_and_are_told_why():
    assert all_that_works(client := signed_in_as()) == {"cannot look"}
    assert "You have no role yet" in client.get("/admin/").text


def test_the_owner_gives_and_takes_a_role_and_the_admin_opens_and_shuts_with_it(admin_client, client):
    new = {"email": "Clerk@example.com", "password1": "a long phrase", "password2": "a long phrase"}
    admin_client.post("/admin/accounts/user/add/", new | {"groups": Group.objects.get(name="Refunds").pk})
    client.force_login(clerk := User.objects.get(email="clerk@example.com"))
    assert (clerk.check_password("a long phrase"), client.get(ORDERS).status_code) == (True, 200)

    form = form_of(admin_client.get(page := f"/admin/accounts/user/{clerk.pk}/change/"))
    del form["groups"]
    admin_client.post(page, form)
    assert client.get("/admin/").status_code == 302


def test_no_permission_lets_staff_raise_anyones_rights_or_take_over_an_account(admin_user):
    client, customer = signed_in_as(*ROLES), User.objects.create_user("customer@example.com")
    assert client.get("/admin/accounts/user/").status_code == 403
    client.user.user_permissions.set(Permission.objects.all())
    own_group = Group.objects.create(name="Ours")
    rights = {"is_superuser": "on", "is_staff": "on", "groups": own_group.pk, "email": "mine@example.com"}
    refused = [f"accounts/user/{user.pk}/{page}" for user in (client.user, admin_user) for page in ("change", "delete")]
    refused += [f"accounts/user/{customer.pk}/password", "accounts/user/add"]
    refused += [f"accounts/user/{customer.pk}/{page}" for page in ("email", "erase", "second_factor")]
    refused += ["auth/group/add", f"auth/group/{own_group.pk}/change"]
    assert {path: client.post(f"/admin/{path}/", rights).status_code for path in refused} == dict.fromkeys(refused, 403)

    assert client.post(f"/admin/accounts/user/{customer.pk}/change/", rights).status_code == 302
    saved = User.objects.values_list("email", "is_active", "is_staff", "is_superuser", "groups").get(pk=customer.pk)
    assert saved == ("customer@example.com", False, False, False, None)


def test_migrating_puts_a_role_back_as_written_and_keeps_its_members():
    user, viewer = signed_in_as("Viewer").user, Group.objects.get(name="Viewer")
    viewer.permissions.set(Permission.objects.filter(codename="refund_order"))
    install_roles(using="default")
    assert (user.has_perm("orders.view_order"), user.has_perm("orders.refund_order")) == (True, False)


def test_someone_who_fulfilled_an_order_cannot_be_deleted_with_the_record(admin_client):
    client, order = signed_in_as("Fulfilment"), write_order(make_sale(stock=1), status="paid")
    client.post(ORDERS, {"action": "fulfil", "_selected_action": order.pk})
    assert admin_client.post(f"/admin/accounts/user/{client.user.pk}/delete/", {"post": "yes"}).status_code == 403
    assert client.user.email in admin_client.get(f"{ORDERS}{order.pk}/change/").text


def test_someone_who_only_looks_sees_a_list_price_as_money():
    variant = make_sale(stock=1).offers.get().variant
    Variant.objects.update(list_price=987654)
    viewer = signed_in_as("Viewer")
    for page in (f"product/{variant.product_id}", f"variant/{variant.pk}"):
        text = viewer.get(f"/admin/catalog/{page}/change/", follow=True).text
        assert ("$9,876.54" in text, "987654" in text) == (True, False)
